description: Abstracts of ACM papers, tokenised as in keyphrase generation papers
task: keyphrases
language: en
reader: generation.tokenised
splits: {test: 400}
protocol: generation
labelled_by: Authors
terms: Not stated; a third party's copy of Chan et al.'s files
source: https://github.com/avinsit123/Keyphrase-Generation-GANs
notes:
  - krapivin_gen is Chan et al.'s tokenised copy of 400 abstracts. Its scores are not comparable with those on the 460 of krapivin.
bibtex: |
  @techreport{krapivin2009large,
    author = {Krapivin, Mikalai and Autaeu, Aliaksandr and Marchese, Maurizio},
    title = {Large Dataset for Keyphrases Extraction},
    institution = {University of Trento},
    number = {DISI-09-055},
    year = {2009},
  }
  @inproceedings{chan2019neural,
    author = {Chan, Hou Pong and Chen, Wang and Wang, Lu and King, Irwin},
    title = {Neural Keyphrase Generation via Reinforcement Learning with Adaptive Rewards},
    booktitle = {Proceedings of ACL},
    year = {2019},
  }
files:
  avinsit123/Keyphrase-Generation-GANs/6b5427f6fa95b7b7ee1aea08704ab493cbe98546:
    cross_domain_sorted/word_krapivin_testing_allkeywords.txt: 87edfcc8360e0b4dea7a885e181e53a6475d5b6d0098cbc3016d012ef6f8c5d7
    cross_domain_sorted/word_krapivin_testing_context.txt: b4f07fdffbe25e319f840096ef87d6df91bcdde69a1318ed7671a9b294ce7cf0
