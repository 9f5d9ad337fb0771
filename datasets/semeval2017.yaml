description: Paragraphs of papers in computing, materials science and physics
task: keyphrases
language: en
reader: abstracts.semeval2017
splits: {test: 493}
labelled_by: The task's annotators
terms: Not stated
source: https://github.com/LIAAD/KeywordExtractor-Datasets
bibtex: |
  @inproceedings{augenstein2017semeval,
    author = {Augenstein, Isabelle and Das, Mrinal and Riedel, Sebastian and Vikraman, Lakshmi and McCallum, Andrew},
    title = {{SemEval} 2017 Task 10: {ScienceIE} - Extracting Keyphrases and Relations from Scientific Publications},
    booktitle = {Proceedings of the 11th International Workshop on Semantic Evaluation},
    pages = {546--555},
    year = {2017},
  }
files:
  LIAAD/KeywordExtractor-Datasets/8cd1e18ab750143e2075457ef5e0481754e3e966:
    datasets/SemEval2017.zip: c1653edc039abdd45d747dfb73d971422355f8151cbed00ad17fbce92a0981e9
