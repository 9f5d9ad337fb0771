description: Whole arXiv papers, lower-cased and tokenised, with their abstracts as summaries
task: summaries
language: en
hub:
  repository: ccdv/arxiv-summarization
  configuration: document
  columns: {text: article, summary: abstract}
  lines_are_paragraphs: false
splits: {train: 203037, dev: 6436, test: 6440}
train: train
protocol: rouge-score-split
metrics: [ROUGE-1-F, ROUGE-2-F, ROUGE-Lsum-F]
budget: {size: 200, unit: words}
labelled_by: Authors
terms: Not stated
source: https://huggingface.co/datasets/ccdv/arxiv-summarization
bibtex: |
  @inproceedings{cohan2018discourse,
    author = {Cohan, Arman and Dernoncourt, Franck and Kim, Doo Soon and Bui, Trung and Kim, Seokhwan and Chang, Walter and Goharian, Nazli},
    title = {A Discourse-Aware Attention Model for Abstractive Summarization of Long Documents},
    booktitle = {Proceedings of NAACL-HLT},
    year = {2018},
  }
