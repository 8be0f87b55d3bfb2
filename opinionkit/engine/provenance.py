"""What it takes to repeat a run, beside its config."""

import hashlib
import platform
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from opinionkit.config.schema import Config
from opinionkit.text.corpus import Part
from opinionkit_corpora import Document

_PACKAGES = ("opinionkit", "spacy", "numpy", "scipy", "numba", "scikit-learn")


def provenance(
    parts: Sequence[Part], config: Config, plugins: Mapping[str, Mapping[str, str]]
) -> dict[str, Any]:
    versions = {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
    versions |= {source["package"]: source["version"] for source in plugins.values() if source}
    return {
        "seed": config.seed,
        "versions": versions,
        "input_sha256": digest(it for part in parts for it in part.documents),
        "training_documents": sum(len(part.documents) for part in parts if not part.requested),
    }


def digest(documents: Iterable[Document]) -> str:
    """Of what was read and not of the files, so that another format gives the same hash."""
    total = hashlib.sha256()
    for document in documents:
        sentences = [(s.start, s.end, s.polarity) for s in document.sentences or ()]
        stars = document.rating, document.polarity
        total.update(ascii((document.id, document.text, stars, sentences)).encode())
    return total.hexdigest()
