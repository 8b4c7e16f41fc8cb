"""Rank next words, and choose how much of them to show."""
