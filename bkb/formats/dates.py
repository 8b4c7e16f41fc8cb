"""The dates that files give their units."""

from datetime import UTC, datetime


def read_date(text: str | None) -> int | None:
    """Seconds since the epoch for any ISO 8601 date; None for a bad one or a stand-in for none."""
    if not text:
        return None
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        return None
    seconds = int((date if date.tzinfo else date.replace(tzinfo=UTC)).timestamp())
    return seconds if seconds > 0 else None
