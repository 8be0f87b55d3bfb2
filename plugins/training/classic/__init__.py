"""Scripts that make the shipped data. Run each with `python -m`."""
