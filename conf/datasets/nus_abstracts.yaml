# @package datasets.nus_abstracts
dataset: nus_abstracts
split: null
gold: null
