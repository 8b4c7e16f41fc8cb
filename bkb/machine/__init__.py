"""A local neural model, run in a process of its own. It knows nothing of banks."""
