description: SemEval-2010's abstracts, tokenised as in keyphrase generation papers
task: keyphrases
language: en
reader: generation.tokenised
splits: {test: 100}
stemmed_gold: {test: porter}
protocol: generation
labelled_by: Authors and readers
terms: Not stated; a third party's copy of Chan et al.'s files
source: https://github.com/avinsit123/Keyphrase-Generation-GANs
notes:
  - semeval_gen is Chan et al.'s tokenised copy of the titles and abstracts, with stemmed gold. Its scores are not comparable with those on semeval2010 or semeval2010_abstracts.
bibtex: |
  @inproceedings{kim2010semeval,
    author = {Kim, Su Nam and Medelyan, Olena and Kan, Min-Yen and Baldwin, Timothy},
    title = {{SemEval}-2010 Task 5: Automatic Keyphrase Extraction from Scientific Articles},
    booktitle = {Proceedings of the 5th International Workshop on Semantic Evaluation},
    pages = {21--26},
    year = {2010},
  }
  @inproceedings{chan2019neural,
    author = {Chan, Hou Pong and Chen, Wang and Wang, Lu and King, Irwin},
    title = {Neural Keyphrase Generation via Reinforcement Learning with Adaptive Rewards},
    booktitle = {Proceedings of ACL},
    year = {2019},
  }
files:
  avinsit123/Keyphrase-Generation-GANs/6b5427f6fa95b7b7ee1aea08704ab493cbe98546:
    cross_domain_sorted/word_semeval_allkeyword.txt: a298ff5f093c70295207ae2178962d09808d5fa8d48f88b8fa916d2598cb9123
    cross_domain_sorted/word_semeval_testing_context.txt: 898a08ee4f05dafe5a3df45cb34e1f27c2f885a32e01cf903d807874dc69cb0a
