"""Networks that have learned from labelled sentences."""
