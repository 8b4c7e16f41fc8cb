"""An example-based translation assistant."""
