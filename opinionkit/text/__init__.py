"""From documents to parsed sentences: split, clean, parse once, and keep as arrays."""
