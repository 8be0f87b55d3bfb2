"""Annotating documents with the six tags of Ku, Liang and Chen (2006)."""
