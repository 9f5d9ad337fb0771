# @package datasets.xsum
dataset: xsum
split: null
gold: null
