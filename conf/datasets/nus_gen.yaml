# @package datasets.nus_gen
dataset: nus_gen
split: null
gold: null
