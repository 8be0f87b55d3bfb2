import pytest

from opinionkit_corpora import read_documents


@pytest.fixture(scope="session")
def gold(samples):
    return list(read_documents(samples / "gold.jsonl"))


@pytest.fixture(scope="session")
def quick():
    """A config that fits in a moment: one expert, and no graph."""
    return {
        "extends": "none",
        "experts": {"socal": {}},
        "labels": {
            "document": {"plugin": "rating", "source": "document", "agreement_precision": 2.0},
            "annotations": {"plugin": "ordinal", "source": "annotations", "variance": 0.02},
        },
    }
