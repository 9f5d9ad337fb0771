description: null
datasets:
  sample_keyphrases:
    dataset: sample_keyphrases
data: null
read:
  encoding: null
  id: null
  title: null
  text: null
  keyphrases: null
  summaries: null
  category: null
  sections: null
  predictions: null
  separator: null
  sheet: null
  lines: null
  keyword_lines: false
language: null
task: null
predictions: []
references: []
allow_missing: false
limit: null
methods:
  tfidf:
    method: tfidf
    candidates:
      kind: noun_phrases
      max_words: 6
      min_characters: 2
      min_count: 1
      stop_words: []
      keep_words: []
      allowed: null
  kea:
    method: kea
    candidates:
      kind: inner_stop_ngrams
      max_words: 3
      min_characters: 2
      min_count: 1
      stop_words: []
      keep_words: []
      allowed: null
    gold_count: false
    drop_contained: true
candidates: {}
analyzer:
  name: default
  model: null
top: 3
budget:
  words: null
  characters: null
  sentences: null
train: null
background: null
folds: 5
protocol:
  name: null
metrics:
- F1@3
metric: {}
seed: 0
seeds: []
cache: true
batch_size: 1000
executor:
  name: serial
  workers: null
  address: null
report:
  plots: false
given:
  tasks:
  - keyphrases
  default_datasets: false
  default_methods: false
  parameters: {}
