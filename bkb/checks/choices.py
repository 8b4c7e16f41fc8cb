"""ICU messages, which hold several wordings: {count, plural, one {A file} other {# files}}."""

import re

_CHOICE = (
    r"\{\s*+(?P<argument>\w++)\s*+,\s*+(?:plural|selectordinal|select)\s*+,(?:\s*+offset:\d+)?"
)
_HAS_CHOICE = re.compile(_CHOICE).search
_SYNTAX = re.compile(rf"{_CHOICE}|(?:(?<![\w=])=?\w++\s*+)?\{{|\}}")


def without_choices(text: str) -> str:
    """A text of the same length with each choice as a placeholder, followed by its wordings."""
    if not _HAS_CHOICE(text):
        return text
    opened = ["text"]

    def masked(found: re.Match[str]) -> str:
        blank = " " * len(found[0])
        if found["argument"]:
            opened.append("choice")
            return f"{{{found['argument']}}}".ljust(len(blank))
        if found[0] == "}":
            return blank if len(opened) > 1 and opened.pop() != "placeholder" else found[0]
        opened.append("wording" if opened[-1] == "choice" else "placeholder")
        return blank if opened[-1] == "wording" else found[0]

    return _SYNTAX.sub(masked, text)
