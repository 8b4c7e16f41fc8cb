"""Languages, tokens, stems and inline codes."""
