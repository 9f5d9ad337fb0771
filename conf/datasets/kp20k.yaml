# @package datasets.kp20k
dataset: kp20k
split: null
gold: null
