"""Fitting, predicting and scoring, as cached jobs."""
