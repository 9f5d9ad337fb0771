description: Whole conference papers in computing
task: keyphrases
language: en
reader: papers.nus
splits: {test: 209}
labelled_by: Authors and readers
terms: Not stated
source: https://github.com/LIAAD/KeywordExtractor-Datasets
bibtex: |
  @inproceedings{nguyen2007keyphrase,
    author = {Nguyen, Thuy Dung and Kan, Min-Yen},
    title = {Keyphrase Extraction in Scientific Publications},
    booktitle = {Proceedings of ICADL},
    pages = {317--326},
    year = {2007},
  }
files:
  LIAAD/KeywordExtractor-Datasets/8cd1e18ab750143e2075457ef5e0481754e3e966:
    datasets/Nguyen2007.zip: b17660ce2e2b8bda852b2479bbaa20e683d2c7a7ff4a38ee819c3efa450a7bde
