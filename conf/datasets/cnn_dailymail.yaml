# @package datasets.cnn_dailymail
dataset: cnn_dailymail
split: null
gold: null
