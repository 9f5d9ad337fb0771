# @package datasets.semeval_gen
dataset: semeval_gen
split: null
gold: null
