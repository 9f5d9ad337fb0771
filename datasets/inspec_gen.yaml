description: Inspec's abstracts, tokenised as in keyphrase generation papers
task: keyphrases
language: en
reader: generation.tokenised
splits: {test: 500}
protocol: generation
labelled_by: Professional indexers
terms: Not stated; a third party's copy of Chan et al.'s files; acknowledge the Inspec database of the IET
source: https://github.com/avinsit123/Keyphrase-Generation-GANs
notes:
  - inspec_gen is Chan et al.'s tokenised copy, which has lost text in 393 documents. Its scores are not comparable with those on inspec.
bibtex: |
  @inproceedings{hulth2003improved,
    author = {Hulth, Anette},
    title = {Improved Automatic Keyword Extraction Given More Linguistic Knowledge},
    booktitle = {Proceedings of EMNLP},
    pages = {216--223},
    year = {2003},
  }
  @inproceedings{chan2019neural,
    author = {Chan, Hou Pong and Chen, Wang and Wang, Lu and King, Irwin},
    title = {Neural Keyphrase Generation via Reinforcement Learning with Adaptive Rewards},
    booktitle = {Proceedings of ACL},
    year = {2019},
  }
files:
  avinsit123/Keyphrase-Generation-GANs/6b5427f6fa95b7b7ee1aea08704ab493cbe98546:
    cross_domain_sorted/word_inspec_testing_allkeywords.txt: 1d1590ffb5b32916a69a8697dd940c65609b41576c5254108b39fb715f1e4e59
    cross_domain_sorted/word_inspec_testing_context.txt: 2ab0033ef2ffa10019326be86ab64657caf322e15b8f8c84cc24aa8f2055b604
