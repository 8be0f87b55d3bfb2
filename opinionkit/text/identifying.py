"""Telling which language a review is in."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from opinionkit.text.language import MULTIPLE, Language, load_language
from opinionkit_corpora import Document
from opinionkit_corpora.values.folding import folded
from opinionkit_corpora.values.languages import parse_language

log = logging.getLogger(__name__)

_SAMPLE_LENGTHS = 160, 2000
"""The first is quick, and enough for the expected language. It may be only a list of names."""
_NOT_WORDS = re.compile(
    r"https?://\S+|<[^<>]*>|&#?\w+;|[\d_\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]"
)
_LOANWORD = re.compile(r"\W*+[a-z]*+\W*+")
"""One word in Latin letters is at home in any language."""
_KANA = re.compile("[\u3040-\u30ff]")
_EXPECTED, _RARE = 5.0, -20.0
"""Priors, as log odds. A few words fit many languages, and Occitan fits French ones too well."""
_COMMON = frozenset(
    "ar bg cs da de el en es fa fi fr he hi hr hu id it ja ko nl no pl pt ro ru sk sv th tr uk vi "  # noqa: SIM905
    "zh".split()
)
_LISTED = 5


def identified(document: Document, model: Language) -> Document:
    given = document.language
    code = (given and parse_language(given)) or _detect(document.text, model.usual)
    return document if code == given else replace(document, language=code)


def with_languages(documents: Iterable[Document], model: Language) -> Iterator[Document]:
    """Give each document its language, and at their end warn once of those that are not read."""
    total, unread = 0, Counter[str]()
    for document in (identified(it, model) for it in documents):
        total += 1
        if document.language and not model.reads(document.language):
            unread[document.language] += 1
        yield document
    if unread:
        log.warning(unread_message(unread, total))


def _detect(text: str, expected: str | None) -> str | None:
    for opening in dict.fromkeys(text.lstrip()[:length] for length in _SAMPLE_LENGTHS):
        sample = _NOT_WORDS.sub("", opening).lower()
        # The detector counts each accent many times over, so "crème brûlée" would decide a review.
        bare = folded(sample)
        if _LOANWORD.fullmatch(bare) or _likeliest(bare, expected) == expected:
            return expected
    code = _likeliest(sample, expected)
    return "zh" if code == "ja" and not _KANA.search(sample) else code


def _likeliest(sample: str, expected: str | None) -> str | None:
    likelihoods = _likelihoods(sample)
    if expected not in likelihoods:  # The detector would take it for a relative.
        return expected

    def posterior(code: str) -> float:
        prior = _EXPECTED if code == expected else 0 if code in _COMMON else _RARE
        return likelihoods[code] + prior

    return parse_language(max(likelihoods, key=posterior)) or expected


def _likelihoods(sample: str) -> dict[str, float]:
    """As the detector's `rank`, which multiplies its whole matrix and so keeps all cores busy."""
    detector = _detector()
    counts = detector.instance2fv(sample)
    present = counts.nonzero()
    logs = counts[present] @ detector.nb_ptc[present] + detector.nb_pc
    return dict(zip(detector.nb_classes, logs.tolist(), strict=True))


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_pickled_model(MODEL_FILE)


def unread_message(unread: Counter[str], total: int) -> str:
    count = unread.total()
    listed = [f"{code} {number:,}" for code, number in unread.most_common(_LISTED)]
    covered = sum(n for code, n in unread.items() if load_language(MULTIPLE).reads(code))
    remedy = "No preset reads them."
    if covered:
        share = "them" if covered == count else f"{covered:,} of them"
        remedy = f"The preset `multilingual` reads {share}."
    return (
        f"{count:,} of {total:,} reviews {'is' if count == 1 else 'are'} in a language that this "
        f"model does not read ({', '.join(listed + ['…'] * (len(unread) > _LISTED))}). Such "
        f"ratings mean little, and a run's answers leave them out. {remedy}"
    )
