"""Experiments: scoring a config against gold sentences, beside the baselines of section 5."""
