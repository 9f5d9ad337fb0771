# @package datasets.krapivin_gen
dataset: krapivin_gen
split: null
gold: null
