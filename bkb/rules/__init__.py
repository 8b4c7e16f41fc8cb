"""The sources of rules, one module each."""
