description: A sample of KP20k's computing abstracts, lower-cased and tokenised
task: keyphrases
language: en
reader: abstracts.kp20k
splits: {train: 991, dev: 1000, test: 1000}
train: train
labelled_by: Authors
terms: Not stated
source: https://github.com/jiacheng-ye/kg_one2set
notes:
  - kp20k_sample is a sample, so its scores are not comparable with those on KP20k's full test set.
  - In kp20k_sample's text and gold, the placeholder <digit> reads as 0.
bibtex: |
  @inproceedings{meng2017deep,
    author = {Meng, Rui and Zhao, Sanqiang and Han, Shuguang and He, Daqing and Brusilovsky, Peter and Chi, Yu},
    title = {Deep Keyphrase Generation},
    booktitle = {Proceedings of ACL},
    pages = {582--592},
    year = {2017},
  }
files:
  jiacheng-ye/kg_one2set/acad0f197844e24b6b4102ea9f36b8deaadd5342:
    data/kp20k_small/test_src.txt: fee7e4844556e3548ab8a0dd37e2c65907e40e93992cd7c086b1026f09a1f448
    data/kp20k_small/test_trg.txt: fddc988a431e7eeec175ddd1748703fe9f2498880a352ea169eb1dce2fc20a9c
    data/kp20k_small/train_src.txt: 9f4bdfcffe4d0568fb6156cc59e10216518d7d7839c17074f32d29879b086fd8
    data/kp20k_small/train_trg.txt: 4276b2ef043a6c2d64443a8d6c056e53ac77bc82e9b982055f485989794c8db7
    data/kp20k_small/valid_src.txt: c004d89beddee737238a83279a3ab5547cec55610e501431aaf34ddad8a3a512
    data/kp20k_small/valid_trg.txt: 6f0d295db2eb7fd3ee150524a2c1fbb7cd983f115c4ba64ad7afd8777ed1d7b2
