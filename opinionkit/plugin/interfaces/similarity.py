"""The sentence graph of section 4.5."""

from typing import TYPE_CHECKING

from opinionkit.plugin.interfaces.plugin import Plugin
from opinionkit.text.corpus import Corpus

if TYPE_CHECKING:
    from scipy.sparse import sparray


class Similarity(Plugin):
    """Says which sentences should have like ratings."""

    def graph(self, corpus: Corpus) -> "sparray":
        """A symmetric, non-negative matrix with a row and a column for each sentence.

        Keep it sparse: a few neighbours for each sentence are enough.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a graph(self, corpus) method")
