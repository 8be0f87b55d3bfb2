"""Bundled similarities."""
