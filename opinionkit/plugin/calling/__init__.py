"""Calling plugins, so that a fault in one is reported as that plugin's."""
