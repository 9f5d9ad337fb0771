# @package datasets.inspec_gen
dataset: inspec_gen
split: null
gold: null
