"""Pretrained models and endpoints, which methods and metrics share."""
