"""Builds the table of word senses that the word sequence kernel uses.

    python -m training.classic.wordnet

NLTK must find WordNet 3.0: run `python -m nltk.downloader wordnet omw-1.4`, or point NLTK_DATA at
conda-forge's `nltk_data`. Each line of the table is a lemma, a part of speech and sense numbers.
"""

import gzip
from collections import defaultdict

from nltk.corpus import wordnet

from opinionkit_plugins.experts.lexicon_files import DATA

_FOLDER = DATA / "en"
_PARTS_OF_SPEECH = {"ADJ": "a", "NOUN": "n", "VERB": "v"}


def senses(lemma: str, pos: str) -> list[str]:
    """The first two synsets, and a noun's direct hypernym (section 4.5)."""
    synsets = [entry.synset() for entry in wordnet.lemmas(lemma, _PARTS_OF_SPEECH[pos])][:2]
    hypernyms = sorted(synsets[0].hypernyms())[:1] if synsets and pos == "NOUN" else []
    return list(dict.fromkeys(synset.name() for synset in synsets + hypernyms))


def table() -> str:
    entries = {
        (lemma, pos): senses(lemma, pos)
        for pos, letter in _PARTS_OF_SPEECH.items()
        for lemma in sorted(wordnet.all_lemma_names(letter))
        if "_" not in lemma
    }
    lemmas = defaultdict(set)
    for (lemma, _), names in entries.items():
        for name in names:
            lemmas[name].add(lemma)
    numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))
    lines = []
    for (lemma, pos), names in entries.items():
        # A lemma matches itself anyway, so a sense that no other has adds nothing.
        if shared := [str(numbers[name]) for name in names if len(lemmas[name]) > 1]:
            lines.append(f"{lemma} {pos}\t{' '.join(shared)}\n")
    return "".join(lines)


def main() -> None:
    (_FOLDER / "wordnet.tsv.gz").write_bytes(gzip.compress(table().encode(), mtime=0))
    (_FOLDER / "wordnet.LICENSE").write_text(wordnet.license(), "utf-8")


if __name__ == "__main__":
    main()
