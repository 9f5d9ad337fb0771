description: News articles of The New York Times and The Japan Times
task: keyphrases
language: en
hub:
  repository: taln-ls2n/kptimes
  columns: {id: id, title: title, text: abstract, keyphrases: keyphrases}
splits: {train: 259923, dev: 10000, test: 20000}
train: train
protocol: generation
labelled_by: The newspapers' editors
terms: CC BY 4.0, by its card; the articles are the newspapers'
source: https://huggingface.co/datasets/taln-ls2n/kptimes
notes:
  - kptimes' test split joins both newspapers. Some papers report its two halves, KPTimes and JPTimes, apart.
bibtex: |
  @inproceedings{gallina2019kptimes,
    author = {Gallina, Ygor and Boudin, Florian and Daille, B{\'e}atrice},
    title = {{KPTimes}: A Large-Scale Dataset for Keyphrase Generation on News Documents},
    booktitle = {Proceedings of INLG},
    pages = {130--135},
    year = {2019},
  }
