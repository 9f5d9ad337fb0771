# @package datasets.krapivin
dataset: krapivin
split: null
gold: null
