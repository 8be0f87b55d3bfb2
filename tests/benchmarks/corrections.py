"""What a filled label sheet does to the other sentences, with the gold labels as the person.

Usage: OPINIONKIT_DATA=FOLDER python tests/benchmarks/corrections.py [DOMAIN...]
"""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np
from protocol import TEST_DOMAINS, data_folder, percent, print_table, unlabelled

import opinionkit
from opinionkit_corpora import read_documents


def main():
    domains = sys.argv[1:] or TEST_DOMAINS
    gold = [
        it for it in read_documents(data_folder() / "gold/finegrained.txt") if it.topic in domains
    ]
    truth = {(it.id, n): span.polarity for it in gold for n, span in enumerate(it.sentences)}
    run = opinionkit.fit(unlabelled(gold))
    before = {(it.document, it.index): it.polarity for it in run.sentences()}

    def row(name, count, only_wrong, folder):
        run.label(blank := folder / f"{name}.csv", count=300)
        with blank.open(encoding="utf-8-sig", newline="") as file:
            rows = {(it["document"], int(it["index"])): it for it in csv.DictReader(file)}
        chosen = [key for key in rows if not only_wrong or before[key] != truth[key]][:count]
        with (sheet := folder / "filled.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[chosen[0]])
            writer.writeheader()
            writer.writerows(rows[key] | {"polarity": truth[key]} for key in chosen)
        after = opinionkit.fit(unlabelled(gold), labels=sheet).sentences()
        rest = [(key, it.polarity) for it in after if (key := it[:2]) not in chosen]
        shares = [(new != before[k], before[k] == truth[k], new == truth[k]) for k, new in rest]
        return [name, *map(percent, np.mean(shares, axis=0))]

    cases = (("12 corrections", 12, True), ("100 labels", 100, False), ("300 labels", 300, False))
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            ["Sheet", "Other sentences changed", "Their accuracy before", "After"],
            (row(*case, Path(folder)) for case in cases),
        )


if __name__ == "__main__":
    main()
