"""Helpers that keyphrase and summary methods both use."""
