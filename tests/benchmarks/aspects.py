"""Aspects against the marks in Hu and Liu's nine products, beside a frequent-noun baseline.

The rules were developed on four of the products. With --tuning, the other five are not scored.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/aspects.py [--tuning]
"""

import argparse
import os
import re
import sys
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path

from nltk.stem import PorterStemmer

import opinionkit
from opinionkit.answers.themes.mentions import PART, fewest_reviews
from opinionkit.api.run import scope_of
from opinionkit.base.scale import SIGNS
from opinionkit_corpora import read_documents

DEVELOPMENT = ("Canon_S100", "Diaper_Champ", "Linksys_Router", "Nokia_6600")
SUPPORTS = (0.002, 0.005, 0.01, 0.02, 0.03, 0.05)
"""Shares of a product's sentences. The baseline gets whichever suits it best on each split."""
LISTED = 10
stem = cache(PorterStemmer().stem)


@dataclass
class Terms:
    """What one source says of one product."""

    signs: dict
    """For each pair of a sentence's number and a term in it, -1, +1 or None."""
    ranking: list


def term(text):
    return " ".join(map(stem, re.findall(r"\w+", text.lower())))


def gold_terms(documents):
    sentences = [sentence for document in documents for sentence in document.sentences]
    signs = {
        (number, term(aspect.term)): SIGNS.get(aspect.polarity)
        for number, sentence in enumerate(sentences)
        for aspect in sentence.aspects
        if aspect.term
    }
    counts = Counter(name for _, name in signs)
    return Terms(signs, [name for name, count in counts.most_common() if count > 1])


def without_marks(document):
    spans = tuple(replace(span, polarity=None, aspects=()) for span in document.sentences)
    return replace(document, sentences=spans)


def found_terms(run, product):
    """The term of each opinion that names one, and the terms that most reviews have."""
    scope = scope_of(run, product=product)
    ((first,),) = scope.rows("SELECT min(sentence) FROM sentences")
    named = "SELECT sentence, term, sign FROM opinions WHERE named IS NOT NULL ORDER BY opinion"
    signs = {(row - first, term(words)): sign for row, words, sign in scope.rows(named)}
    commonest = scope.rows(
        f"""SELECT mode(named) FROM opinions WHERE {PART} AND named IS NOT NULL GROUP BY named_key
        HAVING count(DISTINCT review) >= $least ORDER BY count(DISTINCT review) DESC, 1""",
        least=fewest_reviews(scope),
    )
    return Terms(signs, [term(words) for (words,) in commonest])


def noun_phrases(sentence):
    """The sentence's runs of nouns."""
    runs = groupby(sentence, key=lambda token: token.pos in ("NOUN", "PROPN"))
    return {term(" ".join(t.text for t in tokens)) for nouns, tokens in runs if nouns} - {""}


def frequent_nouns(sentences, support):
    """After Hu and Liu: every noun or run of nouns that enough of the sentences have."""
    counts = Counter(name for names in sentences for name in sorted(names))
    signs = {
        (number, name): None
        for number, names in enumerate(sentences)
        for name in names
        if counts[name] >= support * len(sentences)
    }
    return Terms(signs, [name for name, _ in counts.most_common()])


def measure(pairs):
    """Pooled over the pairs of a product's found and gold terms."""
    right = sum(len(found.signs.keys() & gold.signs.keys()) for found, gold in pairs)
    given, marked = (sum(len(terms.signs) for terms in side) for side in zip(*pairs, strict=True))
    listed = sum(name in gold.ranking for found, gold in pairs for name in found.ranking[:LISTED])
    agree = [
        sign == gold.signs[key]
        for found, gold in pairs
        for key, sign in found.signs.items()
        if sign and gold.signs.get(key)
    ]
    return {
        "precision": right / max(given, 1),
        "recall": right / marked,
        "F1": 2 * right / (given + marked),
        "top ten": listed / (LISTED * len(pairs)),
        "polarity": sum(agree) / len(agree) if agree else None,
    }


def compare(title, run, products):
    """Print one split's figures, and say whether the baseline is beaten."""
    gold = [gold_terms(documents) for documents in products.values()]
    nouns = [
        list(map(noun_phrases, opinionkit.analyse(documents).sentences()))
        for documents in products.values()
    ]
    baselines = (
        measure([(frequent_nouns(own, support), g) for own, g in zip(nouns, gold, strict=True)])
        for support in SUPPORTS
    )
    baseline = max(baselines, key=lambda figures: figures["F1"])
    ours = measure([(found_terms(run, name), g) for name, g in zip(products, gold, strict=True)])
    print(f"\n{title}: {len(products)} products, {sum(len(g.signs) for g in gold):,} marks")
    print(" " * 16 + "".join(f"{name:>11}" for name in ours))
    for name, figures in (("frequent nouns", baseline), ("opinionkit", ours)):
        cells = ("-" if figure is None else f"{figure:.1%}" for figure in figures.values())
        print(f"{name:16}" + "".join(f"{cell:>11}" for cell in cells))
    return all(ours[name] > baseline[name] for name in ("F1", "top ten"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    tuning = parser.parse_args().tuning
    if not (folder := os.environ.get("OPINIONKIT_DATA")):
        print("Skipped: set OPINIONKIT_DATA to the folder of real data.")
        return 0
    paths = sorted((Path(folder) / "gold" / "hu-liu").glob("*.txt"))
    products = {p.stem: list(read_documents(p, "hu-liu")) for p in paths if p.stem != "README"}
    # The reviews have no stars, so the general model rates them.
    run = opinionkit.fit([without_marks(d) for documents in products.values() for d in documents])
    splits = {"Development": {name: products.pop(name) for name in DEVELOPMENT}}
    if not tuning:
        splits["Held out"] = products
    beaten = [compare(title, run, split) for title, split in splits.items()]
    return int(not all(beaten))


if __name__ == "__main__":
    sys.exit(main())
