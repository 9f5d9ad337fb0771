"""Metrics that ask a pretrained model."""
