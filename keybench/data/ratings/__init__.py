"""People's ratings of summaries and keyphrases, to check metrics against."""
