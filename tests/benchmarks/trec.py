"""Read a generated TREC collection with opinionkit and with ir_datasets, side by side.

    python tests/benchmarks/trec.py [--megabytes 1000] [--folder DIR]

Each parser runs in a process of its own, so that its peak memory is its own. Of ir_datasets'
parsers, `sax` is the faster of the two that yield clean text; `text` leaves the markup in.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
import zlib
from pathlib import Path

MEMORY_LIMIT_MB = 200
LAYOUTS = [
    "<HEAD>{title}</HEAD>\n<DATELINE>HARBOUR (AP)</DATELINE>\n<TEXT>\n{indented}\n</TEXT>",
    "<PROFILE>_AN-1</PROFILE>\n<DATE>910416\n</DATE>\n<HEADLINE>\n{title}\n</HEADLINE>\n"
    "<TEXT>\n{flush}\n</TEXT>\n<PUB>The Paper\n</PUB>",
    "<DOCID> 1 </DOCID>\n<DATE>\n<P>\nJanuary 1, 1989, Sunday, Home Edition\n</P>\n</DATE>\n"
    "<HEADLINE>\n<P>\n{title}\n</P>\n</HEADLINE>\n<TEXT>\n{tagged}\n</TEXT>",
    "<HEADER>\n<DATE1> 4 March 1994 </DATE1>\n<H3> <TI> {title} </TI></H3>\n</HEADER>\n"
    "<TEXT>\n<F P=105> French </F>\n{indented}\n</TEXT>",
]


def generate(path, megabytes):
    """Write documents of about 3 kB in the layouts of AP, FT, the LA Times and FBIS, in turn."""
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlucm", k=rng.randint(2, 9))) for _ in range(5000)]
    words += ["R&amp;D", "café"]
    pool = [textwrap.fill(" ".join(rng.choices(words, k=rng.randint(20, 80)))) for _ in range(2000)]
    count = size = 0
    with path.open("w", encoding="latin-1") as file:
        while size < megabytes * 10**6:
            paragraphs = rng.choices(pool, k=rng.randint(2, 16))
            fields = LAYOUTS[count % len(LAYOUTS)].format(
                title=" ".join(rng.choices(words, k=6)),
                flush="\n".join(paragraphs),
                indented="\n".join(f"   {paragraph}" for paragraph in paragraphs),
                tagged="\n".join(f"<P>\n{paragraph}\n</P>" for paragraph in paragraphs),
            )
            size += file.write(f"<DOC>\n<DOCNO> D-{count} </DOCNO>\n{fields}\n</DOC>\n")
            count += 1
    return count


def opinionkit_texts(path):
    from opinionkit_corpora import read_documents

    return (document.text for document in read_documents(path))


def ir_datasets_texts(path):
    from ir_datasets.formats import TrecDocs
    from ir_datasets.util import LocalDownload

    collection = TrecDocs(LocalDownload(path), "latin-1", content_tags=["TEXT"], parser="sax")
    return (document.body for document in collection.docs_iter())


PARSERS = {"opinionkit": opinionkit_texts, "ir_datasets": ir_datasets_texts}


def measure(parser, path):
    texts = PARSERS[parser](path)
    wall, cpu = time.perf_counter(), time.process_time()
    count = checksum = 0
    for count, text in enumerate(texts, 1):
        # One layout has no date, which ir_datasets would put in the body. 101 keeps this cheap.
        if count % (101 * len(LAYOUTS)) == 1:
            checksum = zlib.crc32(" ".join(text.split()).encode(), checksum)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "documents": count,
        "checksum": checksum,
        "wall": time.perf_counter() - wall,
        "cpu": time.process_time() - cpu,
        "peak_mb": peak / (10**6 if sys.platform == "darwin" else 10**6 / 1024),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--folder", help="where to put the generated file for the while")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        print(json.dumps(measure(*arguments.measure)))
        return
    results = {}
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        path = Path(folder, "collection")
        expected = generate(path, arguments.megabytes)
        print(f"{path.stat().st_size / 10**6:,.0f} MB, {expected:,} documents")
        for name in PARSERS:
            command = [sys.executable, __file__, "--measure", name, str(path)]
            result = results[name] = json.loads(subprocess.check_output(command))
            print(
                f"{name:12} {result['cpu']:6.1f} s CPU {result['wall']:6.1f} s wall "
                f"{result['peak_mb']:5.0f} MB peak"
            )
    ours, theirs = results.values()
    if not (ours["documents"] == theirs["documents"] == expected):
        sys.exit("The parsers do not find every document.")
    if ours["checksum"] != theirs["checksum"]:
        sys.exit("The parsers do not yield the same words.")
    cpu, wall = (theirs[clock] / ours[clock] for clock in ("cpu", "wall"))
    print(f"opinionkit is {cpu:.2f} times as fast by CPU time, and {wall:.2f} by the clock")
    if cpu < 1 or ours["peak_mb"] >= MEMORY_LIMIT_MB:
        sys.exit("The target is missed.")


if __name__ == "__main__":
    main()
