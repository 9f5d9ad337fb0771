"""The run folder: storing, merging, repeating and checking runs."""
