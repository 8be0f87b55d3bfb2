"""Sentence-level opinion mining from star ratings."""
