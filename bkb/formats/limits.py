"""How much bkb accepts. docs/formats.md states these."""

MAX_SEGMENT_CHARACTERS = 100_000
MAX_DOCUMENT_CHARACTERS = 100_000_000
MAX_XML_DEPTH = 200
MAX_CELL_LINES = 50
MAX_SYNONYMS = 100

TOO_LONG = f"longer than {MAX_SEGMENT_CHARACTERS:,} characters"
TOO_DEEP = f"XML nested over {MAX_XML_DEPTH} deep"
