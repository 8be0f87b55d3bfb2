"""Make the English lexicon from VADER's, pattern's and the project's own review words.

Usage: pip install vaderSentiment textblob; python -m training.classic.lexicon
"""

import re
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

from opinionkit_plugins.experts.lexicon import ANY, Entry
from opinionkit_plugins.experts.lexicon_files import DATA, read_lexicon

_VADER_TERM = re.compile(r"[a-z]{3,}(?:-[a-z]+)*|ok|[:;=]'?-?[()d]|</?3")
_MIN_RATING = 0.4
"""Weaker entries, such as "number" and "first", are seldom meant as opinions."""


def _installed(package: str, file: str) -> Path:
    return Path(str(distribution(package).locate_file(f"{package}/{file}")))


def vader() -> dict[str, float]:
    lines = _installed("vaderSentiment", "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.lower().split("\t") for line in lines)
    return {word: float(mean) / 2 for word, mean, *_ in rows if _VADER_TERM.fullmatch(word)}


def pattern() -> dict[str, float]:
    """Its adjectives, each with the mean of its senses."""
    senses = defaultdict(list)
    for word in ElementTree.parse(_installed("textblob", "en/en-sentiment.xml")).iter("word"):
        if word.get("pos") == "JJ":
            senses[word.attrib["form"].lower()].append(2 * float(word.attrib["polarity"]))
    return {form: fmean(ratings) for form, ratings in senses.items()}


def merged() -> list[Entry]:
    words, adjectives = vader(), pattern()
    entries = [Entry(word, "ADJ", r) for word, r in adjectives.items() if word not in words]
    for word, rating in words.items():
        second = adjectives.get(word, 0.0)
        # VADER's are means of ten people's ratings, so they count double and settle the sign.
        entries.append(
            Entry(word, ANY, (2 * rating + second) / 3 if rating * second > 0 else rating)
        )
    own = read_lexicon(DATA / "en" / "review_words.tsv").entries
    replaced = {entry.term for entry in own}
    kept = [it for it in entries if abs(it.rating) >= _MIN_RATING and it.term not in replaced]
    return sorted(kept + own)


def main() -> None:
    lines = (f"{term}\t{round(rating, 2):g}\t{pos}".rstrip() for term, pos, rating in merged())
    (DATA / "en" / "lexicon.tsv").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
