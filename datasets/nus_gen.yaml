description: NUS's abstracts, tokenised as in keyphrase generation papers
task: keyphrases
language: en
reader: generation.tokenised
splits: {test: 211}
protocol: generation
labelled_by: Authors and readers
terms: Not stated; a third party's copy of Chan et al.'s files
source: https://github.com/avinsit123/Keyphrase-Generation-GANs
notes:
  - nus_gen is Chan et al.'s tokenised copy of the titles and abstracts. Its scores are not comparable with those on nus or nus_abstracts.
bibtex: |
  @inproceedings{nguyen2007keyphrase,
    author = {Nguyen, Thuy Dung and Kan, Min-Yen},
    title = {Keyphrase Extraction in Scientific Publications},
    booktitle = {Proceedings of ICADL},
    pages = {317--326},
    year = {2007},
  }
  @inproceedings{chan2019neural,
    author = {Chan, Hou Pong and Chen, Wang and Wang, Lu and King, Irwin},
    title = {Neural Keyphrase Generation via Reinforcement Learning with Adaptive Rewards},
    booktitle = {Proceedings of ACL},
    year = {2019},
  }
files:
  avinsit123/Keyphrase-Generation-GANs/6b5427f6fa95b7b7ee1aea08704ab493cbe98546:
    cross_domain_sorted/word_nus_testing_allkeywords.txt: c86152d0315feba682d7b353b1d3b1da5c32f591eecb70b974bd178759adf37a
    cross_domain_sorted/word_nus_testing_context.txt: 8a6add5ca6a0590304fc81e3300789b86e20fa8c16c74c0da976218553adc3a4
