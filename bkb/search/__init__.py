"""Fuzzy matches, concordance and terms."""
