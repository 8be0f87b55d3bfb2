"""A run's tables on disk. It keeps what was computed, and computes nothing."""
