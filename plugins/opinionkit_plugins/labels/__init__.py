"""Bundled labels."""
