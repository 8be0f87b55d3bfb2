"""Train the shipped networks and fit the presets. See README.md."""

import argparse
import logging
from collections.abc import Callable

from opinionkit import cache_folder
from opinionkit_plugins.experts.encoder.expert import FOLDER
from training import combiner
from training.encoder import large, multilingual, small, tiny, word_vectors

_WORK = cache_folder() / "training"
_WORDS = FOLDER / "words.npz"


def _fit_presets() -> None:
    for preset in ("default", "fast", "embeddings", "neural", "multilingual"):
        combiner.fit(preset)


_STAGES: dict[str, Callable[[], None]] = {
    "words": lambda: word_vectors.build(_WORDS),
    "small": lambda: small.build(_WORK / "small.pt", _WORDS, FOLDER / "small.onnx"),
    "tiny": lambda: tiny.build(_WORK / "tiny.pt", _WORDS, FOLDER / "tiny.onnx"),
    "large": lambda: large.build(_WORK / "large.pt", FOLDER / "large.onnx"),
    "multilingual": lambda: multilingual.build(
        _WORK / "multilingual.pt", _WORDS, FOLDER / "multilingual.onnx"
    ),
    "combiner": _fit_presets,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=_STAGES, default=[*_STAGES])
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    _WORK.mkdir(parents=True, exist_ok=True)
    for stage in parser.parse_args().only:
        _STAGES[stage]()


if __name__ == "__main__":
    main()
