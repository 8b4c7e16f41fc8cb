"""The one exception that users see."""


class BkbError(Exception):
    """A problem that the user can mend. The message names the file, the line and the remedy."""
