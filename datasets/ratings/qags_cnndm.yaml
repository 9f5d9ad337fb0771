# 235 CNN/DailyMail articles, each with one summary
rated_by: crowd workers, for the share of sentences that the article supports
terms: The repository is Apache-2.0; the articles belong to their publishers
source: https://github.com/neulab/BARTScore
file: neulab/BARTScore/248f511cb34ae3753fc81f7d7a945de5bfe33458/SUM/QAGS_CNN/data.pkl
sha256: 51deeef7dd0b181ac4072db234e41cb128b44ee42854a71d01d37371f5b53289
protocol: {name: rouge155, multi_reference: mean, sentences: auto}
settings:
  level: pooled
  coefficient: pearson
  metric:
    bartscore: {detokenize: true}
    nli: {detokenize: true}
notes:
  - The article stands in for the reference, as in the published figures.
bibtex: |
  @inproceedings{wang2020asking,
    author = {Wang, Alex and Cho, Kyunghyun and Lewis, Mike},
    title = {Asking and Answering Questions to Evaluate the Factual Consistency of Summaries},
    booktitle = {Proceedings of ACL},
    pages = {5008--5020},
    year = {2020},
  }
