# 100 CNN/DailyMail articles, each with 24 systems' summaries and one reference
rated_by: crowd workers, for the share of the reference's facts that a summary has
terms: The repository is Apache-2.0; the articles belong to their publishers
source: https://github.com/neulab/BARTScore
file: neulab/BARTScore/248f511cb34ae3753fc81f7d7a945de5bfe33458/SUM/REALSumm/data.pkl
sha256: 1f9c97d27e8fe3ade81f76ea33dc6d3b5b333a602b1c568130306039bd701942
protocol: {name: rouge155, multi_reference: mean, sentences: auto}
settings:
  level: document
  coefficient: spearman
  metric:
    bartscore: {detokenize: true}
    nli: {detokenize: true}
bibtex: |
  @inproceedings{bhandari2020reevaluating,
    author = {Bhandari, Manik and Gour, Pranav Narayan and Ashfaq, Atabak and Liu, Pengfei and Neubig, Graham},
    title = {Re-evaluating Evaluation in Text Summarization},
    booktitle = {Proceedings of EMNLP},
    pages = {9347--9359},
    year = {2020},
  }
