"""A prompted language model, for both tasks."""
