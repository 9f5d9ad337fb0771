# @package datasets.dialogsum
dataset: dialogsum
split: null
gold: null
