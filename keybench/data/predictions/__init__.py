"""Readers of other systems' outputs."""
