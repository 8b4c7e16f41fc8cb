"""The SQLite record, and the memory-mapped arrays derived from it."""
