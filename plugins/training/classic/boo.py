"""Learn the generic bag-of-opinions weights of a language from rated reviews.

Usage: python -m training.classic.boo FILE... [--language CODE]
"""

import argparse
import json
from pathlib import Path

from opinionkit import analyse
from opinionkit_corpora import read_documents
from opinionkit_plugins.experts.boo import BagOfOpinions
from opinionkit_plugins.experts.lexicon_files import DATA


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--language", default="en")
    arguments = parser.parse_args()
    documents = [document for path in sorted(arguments.files) for document in read_documents(path)]
    corpus = analyse(documents, arguments.language, cache=True)
    expert = BagOfOpinions(generic=False)
    expert.language = corpus.language
    expert.fit(corpus)
    weights = json.dumps(expert.state()["weights"], indent=0, ensure_ascii=False)
    (DATA / corpus.language.code / "boo.json").write_text(weights + "\n", "utf-8")


if __name__ == "__main__":
    main()
