"""Combine a segment's rules into derivations."""
