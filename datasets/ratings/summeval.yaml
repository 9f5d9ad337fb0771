# 100 CNN/DailyMail articles, each with 16 systems' summaries and 11 references
rated_by: three experts, for coherence, consistency, fluency and relevance
terms: The repository is Apache-2.0; the articles belong to their publishers
source: https://github.com/neulab/BARTScore
file: neulab/BARTScore/248f511cb34ae3753fc81f7d7a945de5bfe33458/SUM/SummEval/data.pkl
sha256: 008f1639a3352f0248cac88b74ff431c27287a027a888902ef425a26005f0acf
protocol: {name: rouge155, multi_reference: mean, sentences: auto}
settings:
  level: document
  coefficient: spearman
  metric:
    bartscore: {detokenize: true}
    nli: {detokenize: true}
    bertscore: {references: mean}
bibtex: |
  @article{fabbri2021summeval,
    author = {Fabbri, Alexander R. and Kry{\'s}ci{\'n}ski, Wojciech and McCann, Bryan and Xiong, Caiming and Socher, Richard and Radev, Dragomir},
    title = {{SummEval}: Re-evaluating Summarization Evaluation},
    journal = {Transactions of the Association for Computational Linguistics},
    volume = {9},
    pages = {391--409},
    year = {2021},
  }
