# @package datasets.kptimes
dataset: kptimes
split: null
gold: null
