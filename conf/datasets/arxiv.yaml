# @package datasets.arxiv
dataset: arxiv
split: null
gold: null
