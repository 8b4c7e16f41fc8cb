"""How much bkb accepts. docs/formats.md states these."""

MAX_SEGMENT_CHARACTERS = 100_000
MAX_DOCUMENT_CHARACTERS = 100_000_000
MAX_XML_DEPTH = 200
MAX_CELL_LINES = 50
MAX_SYNONYMS = 100

DOCUMENT_LIMIT = f"{MAX_DOCUMENT_CHARACTERS // 1_000_000} MB"
TOO_LONG = f"longer than {MAX_SEGMENT_CHARACTERS:,} characters"
TOO_DEEP = f"XML nested over {MAX_XML_DEPTH} deep"


def is_too_long(source: str, target: str) -> bool:
    return len(source) > MAX_SEGMENT_CHARACTERS or len(target) > MAX_SEGMENT_CHARACTERS
