name: rouge-score-split
