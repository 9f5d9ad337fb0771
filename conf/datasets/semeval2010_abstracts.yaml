# @package datasets.semeval2010_abstracts
dataset: semeval2010_abstracts
split: null
gold: null
