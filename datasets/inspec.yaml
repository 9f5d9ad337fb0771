description: Abstracts of journal papers in computing and control
task: keyphrases
language: en
reader: abstracts.inspec
splits: {train: 1000, dev: 500, test: 500}
train: train
gold: [uncontrolled, controlled]
labelled_by: Professional indexers
terms: Research use; acknowledge the Inspec database of the IET
source: https://github.com/boudinfl/hulth-2003-pre
bibtex: |
  @inproceedings{hulth2003improved,
    author = {Hulth, Anette},
    title = {Improved Automatic Keyword Extraction Given More Linguistic Knowledge},
    booktitle = {Proceedings of EMNLP},
    pages = {216--223},
    year = {2003},
  }
files:
  boudinfl/hulth-2003-pre/9c42c1bceb85f0a6d2f7f75badbea8c278ba2768:
    src/Hulth2003.tar.gz: 0cca8dbc5ec28e6638cf75a38263f341d94743259252e6b7fff2f02e6028610f
