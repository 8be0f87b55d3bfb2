"""What a column's name says of its role."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from opinionkit_corpora.errors import BadRecordError, excerpt
from opinionkit_corpora.limits import MAX_COLUMNS
from opinionkit_corpora.records import ROLES, Polarity
from opinionkit_corpora.tables import vocabulary
from opinionkit_corpora.values.folding import folded

Given = Mapping[str, str | tuple[str, ...]]
"""The columns that the user named, by role."""

METADATA = "metadata."
"""Starts the name of a column that takes no role unless the user names it."""
PARENT = "parent."
"""Starts the name of a field of the JSON object under which a review is listed."""

_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+")
_WISH = re.compile(r"\b(?:would|d) (?:you )?like\b")
_REQUEST = re.compile(r"[?？]|^(?:please|tell|describe|how|why|which) \w", re.IGNORECASE)
_LONGEST_NAME = 300
_LONGEST_COMPOUND = 30


def _ranked(words: str) -> dict[str, int]:
    return {word: rank for rank, word in enumerate(dict.fromkeys(folded(words).split()))}


_USUAL = {role: _ranked(names) for role, names in vocabulary.USUAL_NAMES.items()}
_HEADS = {role: _ranked(words) for role, words in vocabulary.HEADS.items()}
_POSITIVE, _NEGATIVE = set(_ranked(vocabulary.POSITIVE)), set(_ranked(vocabulary.NEGATIVE))
_REVERSERS, _STARS = set(_ranked(vocabulary.REVERSERS)), set(_ranked(vocabulary.STARS))
_REVIEW = set(_ranked(vocabulary.REVIEW))
_PLAIN = {
    role: {*_HEADS[role], *_ranked(f"{vocabulary.FILLING} {vocabulary.COMPANIONS[role]}")}
    for role in ROLES
}
_PLAIN["text"] |= {*_POSITIVE, *_NEGATIVE, *_REVERSERS, *vocabulary.SIDE_COMPANIONS.split()}
_BARS = {
    role: set(_ranked(f"{vocabulary.BARS} {vocabulary.ROLE_BARS.get(role, '')}")) for role in ROLES
}
_KNOWN = set().union(*_PLAIN.values(), *_BARS.values())


class Fit(IntEnum):
    """How surely a name means a role. The less sure, the more is asked of the values."""

    USUAL = 0
    PLAIN = 1
    LOOSE = 2


class Match(NamedTuple):
    """A name's claim to a role. The best claims sort first."""

    fit: Fit
    rank: int


@lru_cache(maxsize=2 * MAX_COLUMNS)
def plain_name(name: str) -> str:
    """Reduce `Review Text`, `review_text`, `reviewText` and `Rating (1-5)` to bare words."""
    return re.sub(r"[\W_]", "", _ASIDE.sub("", name[:_LONGEST_NAME])).casefold()


@lru_cache(maxsize=2 * MAX_COLUMNS)
def words(name: str) -> tuple[str, ...]:
    """Return the words of a name, with those that are known in the singular and apart."""
    spaced = folded(_HUMP.sub(" ", _ASIDE.sub(" ", name[:_LONGEST_NAME])))
    return tuple(part for word in _WORD.findall(spaced) for part in _parts(word) or (word,))


@lru_cache(maxsize=4096)
def _parts(word: str) -> tuple[str, ...]:
    if word in _KNOWN:
        return (word,)
    for singular in (word.removesuffix("s"), word.removesuffix("es"), word[:-3] + "y"):
        if word.endswith("s") and len(singular) > 2 and singular in _KNOWN:
            return (singular,)
    shortest = 3 if word.isascii() else 1
    for cut in range(len(word) - 1, shortest - 1, -1) if len(word) <= _LONGEST_COMPOUND else ():
        first, rest = word[:cut], word[cut:]
        if (len(rest) >= shortest or rest == "id") and _KNOWN & {first, first.removesuffix("s")}:
            return (*_parts(first), *_parts(rest)) if _parts(first) and _parts(rest) else ()
    return ()


def is_question(name: str) -> bool:
    """Say whether a name is what a survey asked."""
    return is_request(name) or len(name.split()) > 5


def is_request(text: str) -> bool:
    """Say whether a text asks for something outright, as few answers do."""
    return bool(_REQUEST.search(text))


def is_barred(name: str, role: str) -> bool:
    """Say whether a name rules the role out."""
    if name.startswith((METADATA, PARENT)):
        return True
    return not is_question(name) and not _BARS[role].isdisjoint(words(name))


def counts_stars(name: str) -> bool:
    """Say whether a name says outright that its numbers are stars."""
    return not _STARS.isdisjoint(words(name))


def side(name: str) -> Polarity | None:
    """Return the side of a review that a name such as `Cons` or `What did you like?` asks for."""
    found = set(words(_WISH.sub("", " ".join(words(name)))))
    positive, negative = bool(found & _POSITIVE), bool(found & _NEGATIVE)
    if positive == negative:
        return None
    return Polarity.NEGATIVE if negative or found & _REVERSERS else Polarity.POSITIVE


@lru_cache(maxsize=len(ROLES) * MAX_COLUMNS)
def match(name: str, role: str) -> Match | None:
    """Say how well a name suits a role."""
    if name.startswith(PARENT) and role in ("product", "topic"):
        return _inherited(name.removeprefix(PARENT), role)
    if plain_name(name) in _USUAL[role]:
        return Match(Fit.USUAL, -1 if name == role else _USUAL[role][plain_name(name)])
    if is_barred(name, role) or (_KNOWN.isdisjoint(words(name)) and not is_question(name)):
        return None
    ranks = [_HEADS[role][word] for word in words(name) if word in _HEADS[role]]
    if role == "text" and (side(name) or is_question(name)):
        ranks.append(len(_HEADS[role]))
    if not ranks:
        return None
    asks_for_comments = role == "text" and is_request(name) and _REVIEW & set(words(name))
    is_plain = asks_for_comments or _PLAIN[role].issuperset(words(name))
    return Match(Fit.PLAIN if is_plain else Fit.LOOSE, min(ranks))


def _inherited(name: str, role: str) -> Match | None:
    """What reviews are listed under is their product, unless they name one themselves."""
    found = match(name, role)
    bare = plain_name(name).removeprefix("display").removesuffix("text")
    if role == "product" and bare in ("name", "title", "key", "id"):
        return Match(Fit.LOOSE if bare == "id" else Fit.PLAIN, 2000 + (name == "key"))
    return found and Match(max(found.fit, Fit.PLAIN), 1000 * (1 + 2 * found.fit) + found.rank)


def candidates(role: str, names: Iterable[str], fit: Fit = Fit.PLAIN) -> list[str]:
    """Return the names that suit the role at least as well as `fit`, the likeliest first."""
    found = {name: claim for name in names if (claim := match(name, role)) and claim.fit <= fit}
    return sorted(found, key=found.__getitem__)


def named_columns(names: list[str], given: Given, *, insist: bool = False) -> dict[str, list[str]]:
    """Find the columns that the user named, by name or by number."""
    found: dict[str, list[str]] = {}
    for role, listed in given.items():
        for wanted in filter(None, [listed] if isinstance(listed, str) else listed):
            alike = (name for name in names if plain_name(name) == plain_name(wanted) != "")
            if wanted in names:
                found.setdefault(role, []).append(wanted)
            elif wanted.isdecimal() and 1 <= int(wanted) <= len(names):
                found.setdefault(role, []).append(names[int(wanted) - 1])
            elif name := next(alike, None):
                found.setdefault(role, []).append(name)
            elif insist:
                raise BadRecordError(
                    f"no column {wanted!r} for the {role}. The columns are {_listed(names)}."
                )
    return found


def found_columns(names: Iterable[str], given: Given, fit: Fit = Fit.PLAIN) -> dict[str, str]:
    """Match roles by the names alone: first the user's columns, then the likeliest of the rest."""
    names = list(names)
    chosen = {role: found[0] for role, found in named_columns(names, given).items()}
    for role in ROLES:
        free = (name for name in candidates(role, names, fit) if name not in chosen.values())
        if role not in given and (name := next(free, None)):
            chosen[role] = name
    return chosen


def no_text(names: list[str]) -> BadRecordError:
    """Make the error for a table in which no text can be found."""
    return BadRecordError(
        f"no column of text among {_listed(names)}. Name it with --column text=NAME, or by its "
        "number, as in --column text=2. Give the flag once for each column of text."
    )


def _listed(names: list[str]) -> str:
    return ", ".join(excerpt(name, 30) for name in names[:40]) or "no columns at all"
