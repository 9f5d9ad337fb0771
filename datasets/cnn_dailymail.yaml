description: News articles, with their highlights as summaries
task: summaries
language: en
hub:
  repository: abisee/cnn_dailymail
  configuration: 3.0.0
  columns: {id: id, text: article, summary: highlights}
splits: {train: 287113, dev: 13368, test: 11490}
train: train
protocol: rouge-score-split
metrics: [ROUGE-1-F, ROUGE-2-F, ROUGE-Lsum-F]
budget: {size: 3, unit: sentences}
labelled_by: Journalists
terms: Apache-2.0, by its card; the articles are the publishers'
source: https://huggingface.co/datasets/abisee/cnn_dailymail
bibtex: |
  @inproceedings{hermann2015teaching,
    author = {Hermann, Karl Moritz and Ko{\v{c}}isk{\'y}, Tom{\'a}{\v{s}} and Grefenstette, Edward and Espeholt, Lasse and Kay, Will and Suleyman, Mustafa and Blunsom, Phil},
    title = {Teaching Machines to Read and Comprehend},
    booktitle = {Advances in Neural Information Processing Systems},
    pages = {1693--1701},
    year = {2015},
  }
  @inproceedings{nallapati2016abstractive,
    author = {Nallapati, Ramesh and Zhou, Bowen and dos Santos, Cicero and Gulcehre, Caglar and Xiang, Bing},
    title = {Abstractive Text Summarization using Sequence-to-sequence {RNNs} and Beyond},
    booktitle = {Proceedings of CoNLL},
    pages = {280--290},
    year = {2016},
  }
