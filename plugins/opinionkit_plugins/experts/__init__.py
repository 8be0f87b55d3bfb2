"""Bundled experts."""
