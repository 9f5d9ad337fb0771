description: Chinese microblog news, with headlines as summaries
task: summaries
language: zh
reader: chinese.lcsts
# Parts I, II, III, and II with III. Of II and III, only the pairs labelled 3 or more.
splits: {train: null, dev: null, test: 725, labelled: null}
train: train
protocol: characters
metrics: [ROUGE-1-F, ROUGE-2-F, ROUGE-L-F]
budget: {size: 20, unit: characters}
labelled_by: The posts' authors; volunteers rated the pairs
terms: Harbin Institute of Technology's use agreement
source: http://icrc.hitsz.edu.cn/Article/show/139.html
user_files: PART_III.txt (and PART_I.txt for training, PART_II.txt for the dev and labelled splits)
bibtex: |
  @inproceedings{hu2015lcsts,
    author = {Hu, Baotian and Chen, Qingcai and Zhu, Fangze},
    title = {{LCSTS}: A Large Scale {C}hinese Short Text Summarization Dataset},
    booktitle = {Proceedings of EMNLP},
    pages = {1967--1972},
    year = {2015},
  }
