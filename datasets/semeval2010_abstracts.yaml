description: Titles and abstracts of SemEval-2010's test papers
task: keyphrases
language: en
reader: generation.cased
splits: {test: 100}
labelled_by: Authors and readers
terms: Not stated; a third party's copy
source: https://github.com/smolPixel/French-keyphrase-generation
notes:
  - semeval2010_abstracts has only titles and abstracts, and its gold is not stemmed. Its scores are not comparable with those on semeval2010 or semeval_gen.
  - The copy has no gold for semeval2010_abstracts' document 23.
bibtex: |
  @inproceedings{kim2010semeval,
    author = {Kim, Su Nam and Medelyan, Olena and Kan, Min-Yen and Baldwin, Timothy},
    title = {{SemEval}-2010 Task 5: Automatic Keyphrase Extraction from Scientific Articles},
    booktitle = {Proceedings of the 5th International Workshop on Semantic Evaluation},
    pages = {21--26},
    year = {2010},
  }
files:
  smolPixel/French-keyphrase-generation/1c2baadb389eb2168b437337dd2da7f20ec08a93:
    data/SemEval/semeval_test.src: 094978a3da4a1f5bb2246bfced0ef438c865b864e7fb00355792ef393e9ad2ac
    data/SemEval/semeval_test.tgt: 7cbc85c879d66608de4a746545a60a402bada2c6972c4515341e2695b27d6016
