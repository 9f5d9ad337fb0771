description: Everyday dialogues, with three summaries of each test dialogue
task: summaries
language: en
reader: dialogues.dialogsum
splits: {dev: 500, test: 500}
train: dev
gold: [all, first]
protocol: rouge-score
metrics: [ROUGE-1-F, ROUGE-2-F, ROUGE-L-F]
budget: {size: 20, unit: words}
one_sentence_per_line: true
labelled_by: Paid annotators
terms: CC BY-NC-SA 4.0
source: https://github.com/cylnlp/dialogsum
bibtex: |
  @inproceedings{chen2021dialogsum,
    author = {Chen, Yulong and Liu, Yang and Chen, Liang and Zhang, Yue},
    title = {{DialogSum}: A Real-Life Scenario Dialogue Summarization Dataset},
    booktitle = {Findings of ACL-IJCNLP},
    year = {2021},
  }
files:
  cylnlp/dialogsum/848cc8c05e0a04def79326539de827f1b28786a0:
    DialogSum_Data/dialogsum.dev.jsonl: 436721e0a3571eef7072964f80e042fb151d8c6178db1a688ce8f803bbf0a13f
    DialogSum_Data/dialogsum.test.jsonl: 6de36eca7e7b9b10975fd5ea3f47391df172d8b3c15d03d84d763cbaab015fda
