description: Whole papers from the ACM Digital Library
task: keyphrases
language: en
reader: papers.semeval2010
splits: {train: 144, test: 99}
train: train
gold: [combined, author, reader]
stemmed_gold: {test: porter-classic}
labelled_by: Authors and readers
terms: Not stated
source: https://github.com/boudinfl/semeval-2010-pre
notes:
  - SemEval-2010's test paper C-86 is missing from LIAAD's copy of the text, which keybench reads, so the test split has 99 papers, not 100.
bibtex: |
  @inproceedings{kim2010semeval,
    author = {Kim, Su Nam and Medelyan, Olena and Kan, Min-Yen and Baldwin, Timothy},
    title = {{SemEval}-2010 Task 5: Automatic Keyphrase Extraction from Scientific Articles},
    booktitle = {Proceedings of the 5th International Workshop on Semantic Evaluation},
    pages = {21--26},
    year = {2010},
  }
files:
  LIAAD/KeywordExtractor-Datasets/8cd1e18ab750143e2075457ef5e0481754e3e966:
    datasets/SemEval2010.zip: d4d5e03f7e2c5f2d5fc7b85d656836ad16648adbc1e49d4a9c2bb2a65a41cab0
  boudinfl/semeval-2010-pre/9e5efde6de1f10264ae6af5b273d08babad27a99:
    references/test.author.stem.json: f73db3d95a1fa19c3d907cb1b28441c9c24e818b3f1b911a8aa078f128118be2
    references/test.combined.stem.json: 4e1bfff1d538c13dc10f26bec591161cff86161c4a51f853d086dfa3405d1d1b
    references/test.reader.stem.json: 8cbfe4354ca5e43e917284e1f126125c8d0a94403c02413ea57b3ec0b5f8a4bd
    references/train.author.json: ae88be19552c230a4ccdab04b8f5467f720b211c9be8406096648ee111c872fd
    references/train.combined.json: 755f8484c03bad965e15516966c591b77c7032f73aeb6a94012288456bcc2fe5
    references/train.reader.json: 221edff3f9675a4606755855616da0e08f45d77b0136bf4ce21a2f6fd19c470d
