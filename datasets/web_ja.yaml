description: Japanese web pages of three lengths
task: keyphrases
language: ja
reader: news.web_ja
splits: {test: 99}
labelled_by: One annotator
terms: Common Crawl's terms for the text; Apache-2.0 for the labels
source: https://github.com/flatton/keyphrase_extraction_tools
bibtex: |
  @inproceedings{fujiwara2025keyphrase,
    author = {Fujiwara, Tomoki},
    title = {Improving the Accuracy of Embedding-Based Unsupervised Keyphrase Extraction on Long Texts},
    booktitle = {Proceedings of the 31st Annual Meeting of the Association for Natural Language Processing},
    pages = {4310--4315},
    note = {In Japanese; name romanized and title translated},
    year = {2025},
  }
files:
  flatton/keyphrase_extraction_tools/044b42e5d959de0d99439b8cea0a9833d3715e69:
    dataset/evaluation/dataset.json: 1f164060469098720c69b56185d51b083e4423b75df0ff221e2a9106d6f49d4a
    dataset/evaluation/label.json: 9c3579b2884daac9edf0054abff713b685f94664e8e788f6992838cf124bd087
