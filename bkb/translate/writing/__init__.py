"""Turn derivations into text."""
