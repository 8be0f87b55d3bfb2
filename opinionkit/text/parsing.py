"""Turning documents into a shard with spaCy."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.progress import with_progress
from opinionkit.base.workers import Workers
from opinionkit.text.cleaning import clean
from opinionkit.text.language import Language
from opinionkit.text.needs import Needs, furthest
from opinionkit.text.pipeline import Pipeline
from opinionkit.text.sentence import Token
from opinionkit.text.shard import Shard
from opinionkit.text.shard_cache import read_shard, write_shard
from opinionkit.text.splitting import Splitter
from opinionkit_corpora import Document

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from opinionkit.text.word_rules import Analysis

MAX_GIVEN_SENTENCE_LENGTH = 100_000
_REVISION = 1
"""Raise it whenever the same text would give another shard, so that caches are rebuilt."""


@dataclass(frozen=True)
class Parser:
    language: Language
    pipeline: Pipeline
    cached: bool
    needs: Needs = "parse"

    def reaching(self, needs: Needs) -> "Parser":
        """One that analyses at least that far."""
        return replace(self, needs=furthest([self.needs, needs]))

    def parse_all(self, groups: Sequence[Sequence[Document]], workers: Workers) -> list[Shard]:
        """A shard for each group. Only this process uses the cache, so workers need no disk."""
        if self.needs == "sentences":
            return list(with_progress(workers.map(self.parse, groups), "Splitting", len(groups)))
        version = self.pipeline.prepare()
        keys = [self._key(group, version) if self.cached else "" for group in groups]
        found = {n: shard for n, key in enumerate(keys) if key and (shard := read_shard(key))}
        missing = [n for n in range(len(groups)) if n not in found]
        parsed = workers.map(partial(self._parse_as, version), (groups[n] for n in missing))
        writable = self.cached
        for n, shard in zip(missing, with_progress(parsed, "Parsing", len(missing)), strict=True):
            found[n] = shard
            writable = writable and write_shard(keys[n], shard)
        return [found[n] for n in range(len(groups))]

    def _key(self, documents: Sequence[Document], version: str) -> str:
        splitting = [sorted(self.language.words(name)) for name in Splitter.WORD_LISTS]
        if self.language.variants:
            splitting.append(self.language.variants.split())
        if self.language.stops:
            splitting.append([self.language.stops])
        if self.needs != "parse":
            version += self.needs
        content = [(document.text, _given_spans(document)) for document in documents]
        everything = json.dumps([_REVISION, version, splitting, content])
        return hashlib.sha256(everything.encode()).hexdigest()

    def _parse_as(self, version: str, documents: Sequence[Document]) -> Shard:
        if self.pipeline.prepare() != version:
            raise OpinionKitError(
                f"A worker has another version of spaCy or of {self.pipeline.name} than this "
                "machine. Install the same versions everywhere."
            )
        return self.parse(documents)

    def parse(self, documents: Sequence[Document]) -> Shard:
        splitter = Splitter(self.language)
        spans = [
            splitter.split(document.text) if (given := _given_spans(document)) is None else given
            for document in documents
        ]
        texts = [
            document.text[start:end]
            for document, its_spans in zip(documents, spans, strict=True)
            for start, end in its_spans
        ]
        strings: defaultdict[str, int] = defaultdict(lambda: len(strings))
        rows = self._token_rows(texts, strings)
        tokens = np.array([row for text in texts for row in rows[text]], dtype=np.uint32)
        return Shard(
            strings=list(strings),
            tokens=tokens.reshape(-1, len(Token._fields) - 1).astype(
                np.min_scalar_type(tokens.max(initial=0))
            ),
            token_counts=np.array([len(rows[text]) for text in texts], np.int32),
            spans=np.array([span for its in spans for span in its], np.int32).reshape(-1, 2),
            sentence_counts=np.array([len(its) for its in spans], np.int32),
        )

    def _token_rows(
        self, texts: Sequence[str], strings: defaultdict[str, int]
    ) -> dict[str, Sequence[tuple[int, ...]]]:
        if self.needs == "sentences":
            return dict.fromkeys(texts, ())
        # The parser steps through a batch until its longest sentence is done.
        distinct = sorted(dict.fromkeys(texts), key=len)
        cleaned = [clean(text) for text in distinct]
        standard = (self.language.fold(_calm(text)) for text, _ in cleaned)
        parses = self.pipeline.load().annotate(standard, self.needs)
        return {
            original: _rows(*parse, text, origins, strings)
            for original, (text, origins), parse in zip(distinct, cleaned, parses, strict=True)
        }


def _given_spans(document: Document) -> list[tuple[int, int]] | None:
    if document.sentences is None:
        return None
    for number, span in enumerate(document.sentences, 1):
        if span.end - span.start > MAX_GIVEN_SENTENCE_LENGTH:
            raise OpinionKitError(
                f"Sentence {number} of document {document.id!r} has more than "
                f"{MAX_GIVEN_SENTENCE_LENGTH:,} characters. Give it as `text`, to have it split."
            )
    return [(span.start, span.end) for span in document.sentences]


def _calm(text: str) -> str:
    """Lower a sentence that is all capitals, which the tagger would take for a row of names."""
    lowered = text.lower()
    return lowered if text.isupper() and len(lowered) == len(text) else text


def _rows(
    parse: "Doc",
    analyses: Sequence["Analysis"],
    text: str,
    origins: Sequence[int],
    strings: defaultdict[str, int],
) -> list[tuple[int, ...]]:
    places = parse.to_array(["IDX", "LENGTH", "HEAD"]).astype(np.int64).tolist()
    return [
        (
            strings[text[start : start + length]],
            *map(strings.__getitem__, analysis),
            i + to_head,
            origins[start],
            origins[start + length],
        )
        for i, (analysis, (start, length, to_head)) in enumerate(zip(analyses, places, strict=True))
    ]
