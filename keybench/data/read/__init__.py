"""Readers of users' own documents."""
