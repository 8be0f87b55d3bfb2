"""Which columns of the networks' two outputs mean what. Training reads this too."""

GRADES = (-3, -2, -1, 0, 1, 2, 3)
OPINION_GRADES = (-3, -2, -1, 1, 2, 3)
MEANING_WIDTH = 128
OUTSIDE, BEGINS, CONTINUES = range(3)

# For each sentence.
GRADE = slice(0, 8)
"""Logits for each of `GRADES`, and last for a mixed sentence."""
REQUEST = 8
SENTENCE_WIDTH = 9
IN_ENGLISH = slice(9, 9 + MEANING_WIDTH)
"""Only from `multilingual`: where a short text lies among the English word vectors."""

# For each token.
TERM, PHRASE = slice(0, 3), slice(3, 6)
"""Logits that it is outside, begins or continues the name of a target, or an opinion's words."""
OPINION_GRADE = slice(6, 12)
AS_TERM, AS_PHRASE = slice(12, 36), slice(36, 60)
"""A term and a phrase belong together if the product of these two is positive."""
TERM_THEME, PHRASE_THEME = slice(60, 188), slice(188, 316)
"""Their sum points to the name of the opinion's theme, among the word vectors."""
TOKEN_WIDTH = 316
