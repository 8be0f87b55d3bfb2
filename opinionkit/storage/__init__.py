"""Models and runs on disk. Every stored format has a number, and no part of one is code."""
