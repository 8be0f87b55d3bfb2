"""Many candidates, held as one array so that workers can send them cheaply."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from opinionkit.answers.aspects.candidates import Candidate, Term
from opinionkit.store.mentions import Rows

_CANDIDATE = np.dtype(
    [
        *((name, np.int32) for name in ("sentence", "term", "start", "end", "said", "side")),
        *((name, np.float32) for name in ("tone", "leaning", "wholeness")),
        ("asserted", np.bool_),
        ("role", np.int8),
        ("owner", np.int32),
    ]
)


@dataclass(frozen=True)
class CandidateTable:
    """Candidates as arrays, with their strings numbered."""

    rows: Rows
    terms: list[Term]
    words: list[str]
    sentence_count: int

    @classmethod
    def of(cls, sentence_count: int, candidates: Sequence[Candidate]) -> "CandidateTable":
        terms: defaultdict[Term, int] = defaultdict(count().__next__)
        words: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        rows = [
            (
                *(c.sentence, terms[c.term], *c.span, words[c.said.text], c.side.number),
                *(c.said.tone, c.side.leaning, c.wholeness, c.said.asserted, c.role, c.owner),
            )
            for c in candidates
        ]
        return cls(np.array(rows, _CANDIDATE), list(terms), list(words), sentence_count)

    @classmethod
    def stack(cls, tables: Iterable["CandidateTable"]) -> "CandidateTable":
        terms: defaultdict[Term, int] = defaultdict(count().__next__)
        words: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        blocks, sentence_count = [np.zeros(0, _CANDIDATE)], 0
        for table in tables:
            rows = table.rows.copy()
            rows["sentence"] += sentence_count
            rows["term"] = np.array([terms[term] for term in table.terms], int)[rows["term"]]
            rows["said"] = np.array([words[word] for word in table.words], int)[rows["said"]]
            blocks.append(rows)
            sentence_count += table.sentence_count
        return cls(np.concatenate(blocks), list(terms), list(words), sentence_count)
