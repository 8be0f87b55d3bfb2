"""What goes wrong with a corpus."""


class CorpusError(Exception):
    """Input that cannot be read. The message gives the file, the line and the remedy."""
