"""Compare the CPU time of reading with that of another installation, such as an earlier release.

Usage: python tests/benchmarks/reading.py OTHER_PYTHON [--records N] [--rounds N]
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

WORDS = "the lid of this kettle is lovely but it leaks and I would not buy one again".split()  # noqa: SIM905

# The time runs from before the import, so that it holds all that a program waits for.
TIMED = """
import sys, time
start = time.process_time()
from opinionkit_corpora import read_documents
count = sum(1 for _ in read_documents(sys.argv[1])) if sys.argv[1:] else 0
print(count, time.process_time() - start)
"""


def reviews(count):
    chance = random.Random(0)
    for number in range(count):
        yield {
            "id": f"r{number}",
            "text": " ".join(chance.choices(WORDS, k=chance.randint(10, 120))) + ".",
            "rating": chance.randint(1, 5),
            "title": " ".join(chance.choices(WORDS, k=4)),
            "product": f"B{chance.randrange(200):05}",
            "date": datetime(2020, 1, 1) + timedelta(minutes=chance.randrange(2_000_000)),
        }


def exported(review, dates):
    """Add the columns with no role that a shop's export has."""
    others = {"customer": review["id"] * 2, "country": "NZ", "verified": "Y", "votes": 7}
    return {**review, "date": review["date"].strftime(dates), **others}


def write_files(folder, count):
    rows = list(reviews(count))
    native = ({**row, "date": row["date"].date().isoformat()} for row in rows)
    (folder / "native.jsonl").write_text("".join(json.dumps(row) + "\n" for row in native))
    export = [{**exported(row, "%Y-%m-%d %H:%M"), "style": {"size": "M"}} for row in rows]
    (folder / "export.json").write_text(json.dumps({"reviews": export}, indent=1))
    (folder / "export.jsonl").write_text("".join(json.dumps(row) + "\n" for row in export))
    for name, separator, dates in [
        ("export.csv", ",", "%d/%m/%Y %H:%M"),
        ("export.tsv", "\t", "%B %d, %Y"),
    ]:
        with (folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, exported(rows[0], dates), delimiter=separator)
            writer.writeheader()
            writer.writerows(exported(row, dates) for row in rows)
    (folder / "news.sgml").write_text(
        "".join(
            f"<DOC>\n<DOCNO>{row['id']}</DOCNO>\n<DATE>{row['date']:%B %d, %Y}</DATE>\n"
            f"<BYLINE>{row['product']}</BYLINE>\n<HEADLINE>{row['title']}</HEADLINE>\n<TEXT>\n"
            + f"<P>\n{row['text']}\n</P>\n" * 8
            + "</TEXT>\n</DOC>\n"
            for row in rows[: count // 4]
        )
    )
    return sorted(folder.iterdir())


def timed(python, folder, *path):
    command = [python, "-c", TIMED, *path]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    count, seconds = done.stdout.split()
    return int(count), float(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other_python")
    parser.add_argument("--records", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    pythons = sys.executable, arguments.other_python
    with tempfile.TemporaryDirectory() as folder:
        print(f"{'':14}{'this':>8}{'other':>8}{'ratio':>8}")
        for path in [(), *zip(write_files(Path(folder), arguments.records))]:
            runs = [[timed(it, folder, *path) for it in pythons] for _ in range(arguments.rounds)]
            (count, this), (other_count, other) = map(min, zip(*runs, strict=True))
            assert count == other_count
            name = path[0].name if path else "import"
            print(f"{name:14}{this:7.2f}s{other:7.2f}s{this / other:8.2f}")


if __name__ == "__main__":
    main()
