"""Sentence pairing, word links and ITG biparsing."""
