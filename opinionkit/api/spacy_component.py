"""The spaCy component `opinionkit`, which rates each sentence of a `Doc`.

spaCy imports this module whenever it makes a pipeline, so the rest is imported on first use.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span

from opinionkit.base.errors import OpinionKitError

if TYPE_CHECKING:
    from opinionkit.api.model import Model
    from opinionkit_corpora import Document

_FIGURES = ("rating", "p_positive", "p_other", "p_negative")


class SentenceRater:
    """Sets `rating`, `polarity` and the three probabilities under `._` of each of `doc.sents`."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self._folder = folder
        self._model: Model | None = None
        _add_extensions()

    def use(self, model: "Model") -> None:
        """Rate with this model: one that needs `plugins`, or that was never saved."""
        self._model = model

    def __call__(self, doc: Doc) -> Doc:
        self._rate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            self._rate(batch)
            yield from batch

    def to_disk(self, path: Path, *, exclude: Sequence[str] = ()) -> None:
        """Keep a copy of the model with the pipeline, unless it is the general one."""
        if self._folder is not None or self._model is not None:
            self._loaded().save(path, overwrite=True)

    def from_disk(self, path: Path, *, exclude: Sequence[str] = ()) -> Self:
        if Path(path).exists():
            self._folder, self._model = path, None
        return self

    def __getstate__(self) -> bytes:
        # spaCy starts its processes with plain pickle, which cannot carry a local plugin.
        import cloudpickle

        return bytes(cloudpickle.dumps(vars(self)))

    def __setstate__(self, state: bytes) -> None:
        import cloudpickle

        vars(self).update(cloudpickle.loads(state))
        _add_extensions()

    def _loaded(self) -> "Model":
        # Not a property called `model`: spaCy looks at that before `from_disk` has set the folder.
        if self._model is None:
            from opinionkit.api.model import load

            self._model = load(self._folder)
        return self._model

    def _rate(self, docs: Sequence[Doc]) -> None:
        from opinionkit.api.model import Model, engine_of
        from opinionkit.base.workers import Workers

        sentences = [self._sentences(doc) for doc in docs]
        # Spreading the work over processes is for spaCy's n_process to do.
        model = Model(replace(engine_of(self._loaded()), workers=Workers(1)))
        results = model.predict(map(_document, docs, sentences))
        spans = (sentence for of_doc in sentences for sentence in of_doc)
        for span, result in zip(spans, results, strict=True):
            span._.polarity = result.polarity.value
            for name in _FIGURES:
                span._.set(name, getattr(result, name))

    def _sentences(self, doc: Doc) -> list[Span]:
        """The pipeline's own, or if it has set none, those that opinionkit would find."""
        from opinionkit.api.model import engine_of
        from opinionkit.text.splitting import Splitter

        if not doc.has_annotation("SENT_START"):
            spans = Splitter(engine_of(self._loaded()).parser.language).split(doc.text)
            starts = {start for start, _ in spans[1:]}
            for token in doc:
                token.is_sent_start = token.i == 0 or token.idx in starts
        return list(doc.sents)


@Language.factory(
    "opinionkit",
    default_config={"model": None},
    assigns=[f"span._.{name}" for name in ("polarity", *_FIGURES)],
)
def make_rater(nlp: Language, name: str, model: str | None) -> SentenceRater:
    """`model` is the folder of a run or a model. By default, the general model is used."""
    return SentenceRater(model)


def _add_extensions() -> None:
    for name in ("polarity", *_FIGURES):
        if not Span.has_extension(name):
            Span.set_extension(name, default=None)
        elif Span.get_extension(name)[1:3] != (None, None):
            raise OpinionKitError(
                f"Another component computes Span._.{name}. Use it in a process of its own, or "
                f'drop its attribute with Span.remove_extension("{name}").'
            )
    if not Doc.has_extension("stars"):
        Doc.set_extension("stars", default=None)


def _document(doc: Doc, sentences: Sequence[Span]) -> "Document":
    from opinionkit_corpora import Document, SentenceSpan

    stars: Any = doc._.stars
    if stars is not None and not 1 <= stars <= 5:
        raise OpinionKitError(f"doc._.stars is {stars}. Give stars from 1 to 5, or None.")
    spans = tuple(SentenceSpan(*_without_spaces(sentence)) for sentence in sentences)
    return Document("", doc.text, stars, sentences=spans)


def _without_spaces(sentence: Span) -> tuple[int, int]:
    """spaCy counts line breaks into a sentence, and opinionkit does not."""
    text = sentence.text
    start = sentence.end_char - len(text.lstrip())
    return start, start + len(text.strip())
