"""What builds the shipped weights. It is not in the wheel: see README.md."""
