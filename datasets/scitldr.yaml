description: Abstracts of machine learning papers, with one-sentence summaries
task: summaries
language: en
reader: abstracts.scitldr
splits: {train: 1992, dev: 619, test: 618}
train: train
protocol: scitldr
metrics: [ROUGE-1-F, ROUGE-2-F, ROUGE-L-F]
budget: {size: 1, unit: sentences}
one_sentence_per_line: true
labelled_by: Authors, and students rewriting peer reviews
terms: Apache-2.0
source: https://github.com/allenai/scitldr
bibtex: |
  @inproceedings{cachola2020tldr,
    author = {Cachola, Isabel and Lo, Kyle and Cohan, Arman and Weld, Daniel S.},
    title = {{TLDR}: Extreme Summarization of Scientific Documents},
    booktitle = {Findings of EMNLP},
    pages = {4766--4777},
    year = {2020},
  }
files:
  allenai/scitldr/5ccad9c00a60ad75c9e04abf7f27d0f53f983b20:
    SciTLDR-Data/SciTLDR-A/dev.jsonl: 3191fa98ccc09521332b7a1cd63b1930be4e8df125a235ccd31e40329709525e
    SciTLDR-Data/SciTLDR-A/test.jsonl: fb42dd6cd4f4a1928ae8a01a189456fbfe994a07e938bd49f68653933f6503c9
    SciTLDR-Data/SciTLDR-A/train.jsonl: b222771d387be585cfdf5ae957b36757138415a352e0a3e3b23f73f87c3b1119
