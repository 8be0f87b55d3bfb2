"""Opinion over time."""
