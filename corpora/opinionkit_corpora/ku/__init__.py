"""The opinion tags of Ku, Liang and Chen (2006)."""
