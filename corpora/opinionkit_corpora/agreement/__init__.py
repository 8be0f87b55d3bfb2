"""Agreement between annotators, and the gold standard that their votes make."""
