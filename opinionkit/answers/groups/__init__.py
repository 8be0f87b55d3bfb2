"""How groups of reviews differ: by a column, or by their answer from 0 to 10."""
