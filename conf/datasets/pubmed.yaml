# @package datasets.pubmed
dataset: pubmed
split: null
gold: null
