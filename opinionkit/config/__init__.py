"""Configs: their schema, and reading them from presets, files and overrides."""
