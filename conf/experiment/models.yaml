# @package _global_
description: What a model buys over TF-IDF, on 100 abstracts (needs the extra embedding)
defaults:
  - override /datasets: [inspec]
  - override /methods: [tfidf, salience, keybert, embedrank, promptrank, lambdamart, span_ranker]
limit: 100
top: 10
metrics: [F1@10, F1@5, SemF1]
metric:
  sem: {model: sentence-transformers/all-mpnet-base-v2}
report:
  baseline: tfidf
