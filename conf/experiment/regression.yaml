# @package _global_
# keycluster and lambdamart move by a tenth of a point between kinds of CPU, so tests hold their floors instead.
description: The run that keybench's own CI checks against results/baseline
defaults:
  - override /datasets: [sample_keyphrases, sample_summaries, inspec]
  - override /methods: [baselines, graph, statistical, community_cluster, fusion, salience, kea, ranksvm, extractive]
metrics: [F1@10, R-precision, ROUGE-1-F, ROUGE-2-F]
report:
  plots: false
