# @package _global_
description: Every keyphrase method that needs no extra, on every keyphrase data set (web_ja needs the extra japanese)
defaults:
  - override /datasets:
      [inspec, semeval2017, kdd, www, kp20k_sample, semeval2010, nus, duc2001, kpcrowd, wikinews_fr, csl, web_ja]
  - override /methods: [baselines, graph, statistical, clustering, fusion, salience, supervised, oracle]
metrics: [F1@10, F1@5, F1@15, R-precision]
report:
  baseline: tfidf
  metrics: [F1@10]
  published: true
