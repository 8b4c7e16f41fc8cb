"""Quality checks on a segment."""
