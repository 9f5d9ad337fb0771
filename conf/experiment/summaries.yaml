# @package _global_
description: Every extractive summarizer on every summary data set (duc2003, duc2004 and lcsts come from your own files)
defaults:
  - override /datasets: [duc2004, duc2003, scitldr, news_writers, dialogsum, csl_titles, lcsts]
  - override /methods: [extractive, oracle]
report:
  baseline: lead
  published: true
