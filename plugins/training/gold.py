"""The sentences of the gold data, which are neither labelled nor given to a teacher."""

import json
import re

from opinionkit import analyse
from training.examples import data_folder

_SHARED_LETTERS = 25
"""Shorter sentences, such as "Highly recommended", recur by chance."""


def gold_sentences() -> set[str]:
    """Each as its `letters`."""
    texts = [
        json.loads(line)["text"] if file.suffix == ".jsonl" else re.split(r"\t|##", line)[-1]
        for file in (data_folder() / "gold").rglob("*.*")
        for line in file.read_text("utf-8", "replace").splitlines()
    ]
    texts += [sentence.text for sentence in analyse(texts, needs="sentences").sentences()]
    return {it for it in map(letters, texts) if len(it) >= _SHARED_LETTERS}


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
