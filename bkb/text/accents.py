"""Letters without their accents, for comparing words loosely."""

import unicodedata


def without_accents(text: str) -> str:
    """Hangul syllables come apart too, so that a Korean word is as long as it sounds."""
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
