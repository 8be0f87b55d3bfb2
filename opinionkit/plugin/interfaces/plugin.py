"""What all plugins of the model share, and the experts, on which any of them may build."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict

from opinionkit.base.output_cache import OutputCache
from opinionkit.base.scale import POLARITIES, SIGNS
from opinionkit.plugin.interfaces.phrase import Phrase
from opinionkit.text.corpus import Corpus
from opinionkit.text.language import Language, load_language
from opinionkit.text.needs import Needs
from opinionkit.text.sentence import Sentence
from opinionkit_corpora import Polarity


class Options(BaseModel):
    """The base of a plugin's options.

    A field's docstring is its help text.
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


class Plugin:
    """A named part of the model, with options."""

    name: ClassVar[str]
    """What a config calls it. By default, its entry point's name or its class's, in snake case."""
    Options: ClassVar[type[BaseModel]] = Options

    needs: Needs = "parse"
    """How far it needs text analysed: `sentences`, `tokens`, `tags` (with lemmas) or `parse`."""

    options: Any = Options()
    language: Language = load_language("en")
    """The language of the text, set before any other method is called."""
    experts: Mapping[str, "Expert"] = {}
    """The experts that `requires` names, fitted before this plugin is."""
    output_cache: OutputCache = OutputCache()
    """Keeps slow results between runs: `self.output_cache.get(texts, compute, files=[...])`."""

    def __init__(self, **options: Any) -> None:
        self.options = self.Options(**options)

    def requires(self) -> Sequence[str]:
        """The names, in the config, of the experts that this plugin builds on."""
        return ()


class Expert(Plugin):
    """Finds phrases that carry an opinion (section 3). Write `phrases`, or else `batch`."""

    judges_by: ClassVar[str] = ""
    """For an installed expert, what explanations call its part of a rating: "its emoji"."""

    def phrases(self, sentence: Sentence) -> Iterable[Phrase]:
        """The sentence's phrases. To abstain, yield none."""
        if type(self).batch is Expert.batch:
            raise NotImplementedError(
                f"{type(self).__name__} needs a phrases(self, sentence) method"
            )
        (found,) = self.batch([sentence])
        return found

    def batch(self, sentences: Sequence[Sentence]) -> Iterable[Iterable[Phrase]]:
        """The phrases of each sentence in turn. Override it where many at once are faster."""
        return map(self.phrases, sentences)

    def verdict(self, phrases: Sequence[Phrase]) -> float | Polarity | None:
        """The expert's own prediction for a sentence in which it found these phrases.

        By default it is their mean rating or, if they have none, the balance of their polarities.
        """
        if ratings := [phrase.rating for phrase in phrases if phrase.rating is not None]:
            return sum(ratings) / len(ratings)
        if signs := [SIGNS[phrase.polarity] for phrase in phrases if phrase.polarity is not None]:
            return POLARITIES[(sum(signs) > 0) - (sum(signs) < 0)]
        return None

    def fit(self, corpus: Corpus) -> None:
        """Learn from the reviews, and read any files that the options name."""

    def state(self) -> Mapping[str, Any]:
        """What `fit` learned or read, as JSON values and NumPy arrays, for a saved model."""
        return {}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take back a `state`, in place of `fit`."""

    def learned(self) -> Mapping[str, float]:
        """The words and phrases that `fit` learned from the corpus, each with its rating."""
        return {}

    def theme_vectors(self, texts: Sequence[str]) -> ArrayLike:
        """A vector for each name or few words, close where their meanings are. Themes use them."""
        return [[] for _ in texts]

    def theme_names(self) -> Sequence[str]:
        """The names that its phrases' `meaning`s were taught to point to, as themes to choose."""
        return ()

    def word_ratings(self) -> Mapping[str, float]:
        """The opinion words that the expert knows, in lower case, each with its rating."""
        return {}
