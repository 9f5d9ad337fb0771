description: News articles
task: keyphrases
language: en
reader: news.duc2001
splits: {test: 308}
labelled_by: Readers
terms: Repository Apache-2.0; not stated for the text
source: https://github.com/boudinfl/duc-2001-pre
notes:
  - DUC-2001's article WSJ910628-0109 is empty in the published text, and counts with a score of 0.
bibtex: |
  @inproceedings{wan2008,
    author = {Wan, Xiaojun and Xiao, Jianguo},
    title = {Single Document Keyphrase Extraction Using Neighborhood Knowledge},
    booktitle = {Proceedings of AAAI},
    pages = {855--860},
    year = {2008},
  }
files:
  boudinfl/duc-2001-pre/50d432bc3e02e65500fe0ff78a1025e39a43c9a7:
    references/test.reader.json: cf4c279234786dce4cda73f4976aad2c82c12103a91d2cb26f7a67095f88f879
    src/raw-txt.zip: f7af044bb1de28dba2d10e4faa27fa0a28fda2333115c7061c331ef44f268353
