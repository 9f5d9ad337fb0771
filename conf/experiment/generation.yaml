# @package _global_
description: Extractive baselines on the test sets of keyphrase generation papers, beside published generators
defaults:
  - override /datasets: [inspec_gen, krapivin_gen, nus_gen, semeval_gen]
  - override /methods: [first_phrases, tfidf, textrank, positionrank, multipartiterank, kpminer, yake, salience]
top: 10
report:
  baseline: tfidf
  published: true
