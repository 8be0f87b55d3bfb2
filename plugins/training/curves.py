"""Accuracy against the number of labels, and with a domain left out of training.

Usage: python -m training.curves
"""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from opinionkit_plugins.experts.encoder import Encoder, layout
from opinionkit_plugins.experts.encoder.decoding import SCALE
from opinionkit_plugins.experts.encoder.expert import FOLDER
from training.encoder.lessons import SIDES, batches, inputs, lessons
from training.encoder.small import fine_tune, graded
from training.encoder.vocabulary import pretrained
from training.examples import HELD_OUT, MIXED, Example, labelled

_SIZES = (1_000, 4_000)
_DOMAINS = {"hotels": "domains/hotels", "apps": "domains/apps", "books": "reviews/books"}


def _is_right(examples: Sequence[Example], test: Sequence[Example]) -> list[bool]:
    """For each test sentence, whether a network taught these examples, once, finds its side."""
    with tempfile.TemporaryDirectory() as folder:
        network, tokenizer = fine_tune(
            Path(folder, "it.pt"), FOLDER / "words.npz", [lambda: examples]
        )
    found: dict[tuple[int, ...], object] = {}
    with torch.no_grad():
        for batch in batches(lessons(test, tokenizer), 32, seed=0):
            logits = network(*inputs(batch))[0][:, layout.GRADE]
            found |= dict(zip((tuple(it.ids) for it in batch), logits, strict=True))
    return _agree([found[tuple(tokenizer.encode(it.text).ids)] for it in test], test)


def _agree(logits: Sequence[object], test: Sequence[Example]) -> list[bool]:
    shares = torch.tensor(np.array(logits), dtype=torch.float).softmax(-1)
    sides = (shares @ torch.nn.functional.one_hot(SIDES).float()).argmax(-1).tolist()
    grades: Sequence[object] = (*layout.GRADES, MIXED)
    return [side == SIDES[grades.index(it.grade)] for side, it in zip(sides, test, strict=True)]


def main() -> None:
    tokenizer = pretrained()[1]
    test = [it._replace(opinions=None) for it in labelled(HELD_OUT)]
    test = [it for it in test if lessons([it], tokenizer)]  # Not too long for one.
    pool = random.Random(0).sample(graded(), 10_000)
    masks = {name: [it.source.startswith(at) for it in test] for name, at in _DOMAINS.items()}
    print(f"| Labels | All ({len(test):,}) |", *(f"{k} ({sum(v)}) |" for k, v in masks.items()))

    def show(name: str, right: Sequence[bool]) -> None:
        parts = [np.array(right), *(np.array(right)[mask] for mask in masks.values())]
        print(f"| {name} |", *(f"{100 * part.mean():.1f} |" for part in parts), flush=True)

    readings = Encoder().read([it.text for it in test])
    show("All", _agree([it[0, layout.GRADE] / SCALE for it in readings], test))
    for size in _SIZES:
        show(f"{size:,}", _is_right(pool[:size], test))
    for name, source in _DOMAINS.items():
        others = [it for it in pool if not it.source.startswith(source)][: _SIZES[-1]]
        own = [it for it in test if it.source.startswith(source)]
        accuracy = 100 * np.mean(_is_right(others, own))
        print(f"{len(others):,} labels without {name}, on {name}: {accuracy:.1f}", flush=True)


if __name__ == "__main__":
    main()
