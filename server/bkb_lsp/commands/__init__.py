"""The server's commands. Each takes one JSON object, described by its handler's annotation."""
