description: BBC articles, with one-sentence summaries
task: summaries
language: en
hub:
  repository: EdinburghNLP/xsum
  columns: {id: id, text: document, summary: summary}
splits: {train: 204045, dev: 11332, test: 11334}
train: train
protocol: rouge-score
metrics: [ROUGE-1-F, ROUGE-2-F, ROUGE-L-F]
budget: {size: 1, unit: sentences}
labelled_by: The articles' authors
terms: Not stated
source: https://huggingface.co/datasets/EdinburghNLP/xsum
bibtex: |
  @inproceedings{narayan2018xsum,
    author = {Narayan, Shashi and Cohen, Shay B. and Lapata, Mirella},
    title = {Don't Give Me the Details, Just the Summary! {T}opic-Aware Convolutional Neural Networks for Extreme Summarization},
    booktitle = {Proceedings of EMNLP},
    pages = {1797--1807},
    year = {2018},
  }
