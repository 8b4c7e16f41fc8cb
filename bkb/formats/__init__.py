"""Translators' files, read and edited."""
