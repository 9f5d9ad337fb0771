description: Abstracts of papers in computing
task: keyphrases
language: en
hub:
  repository: taln-ls2n/kp20k
  columns: {id: id, title: title, text: abstract, keyphrases: keyphrases}
  lines_are_paragraphs: false
splits: {train: 530809, dev: 20000, test: 20000}
train: train
protocol: generation
labelled_by: Authors
terms: Not stated
source: https://huggingface.co/datasets/taln-ls2n/kp20k
notes:
  - kp20k is ordinary text, in the hub's order, which need not be that of the tokenised files that many papers use.
bibtex: |
  @inproceedings{meng2017deep,
    author = {Meng, Rui and Zhao, Sanqiang and Han, Shuguang and He, Daqing and Brusilovsky, Peter and Chi, Yu},
    title = {Deep Keyphrase Generation},
    booktitle = {Proceedings of ACL},
    pages = {582--592},
    year = {2017},
  }
