"""What `corpus info` counts, and the tables that it and `corpus agree` print."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from statistics import fmean
from typing import TYPE_CHECKING, Any

from opinionkit.cli.console import print_table
from opinionkit_corpora import Document, Judgement, ReadReport, Topic

if TYPE_CHECKING:
    from opinionkit_corpora import Agreement

_SHOWN = 12


def summarise(
    records: Iterable[Document | Topic | Judgement], report: ReadReport
) -> dict[str, Any]:
    """Count the records in one pass, as plain JSON values."""
    totals: Counter[str] = Counter()
    shares: dict[str, Counter[Any]] = defaultdict(Counter)
    dates = set()
    for record in records:
        totals[f"{type(record).__name__.lower()}s"] += 1
        if isinstance(record, Document):
            totals.update(_amounts(record))
            dates.add(record.date)
        for name, value in _classes(record):
            if value is not None:
                shares[name][value] += 1
    days = sorted(date.isoformat() for date in dates if date)
    return {
        "format": ", ".join(dict.fromkeys(str(file.format) for file in report.files)),
        **(+totals),
        **({"first_date": days[0], "last_date": days[-1]} if days else {}),
        **{name: {str(k): count[k] for k in sorted(count)} for name, count in shares.items()},
        "files": [asdict(file) for file in report.files],
        "ignored": report.ignored,
        "skipped": len(report.skipped),
        "problems": [asdict(problem) for problem in report.skipped],
    }


def _amounts(document: Document) -> dict[str, int]:
    sentences = document.sentences or ()
    return {
        "empty_texts": int(not document.text.strip()),
        "characters": len(document.text),
        "rated": int(document.rating is not None),
        "sentences": len(sentences),
        "aspects": sum(len(sentence.aspects) for sentence in sentences),
    }


def _classes(record: Document | Topic | Judgement) -> Iterator[tuple[str, object]]:
    if not isinstance(record, Topic):
        yield "grades", record.grade
    if isinstance(record, Document):
        yield "ratings", None if record.rating is None else int(record.rating + 0.5)
        yield "polarities", record.polarity
        yield from (("sentence_polarities", span.polarity) for span in record.sentences or ())
        yield from (("tags", span.tag) for outer in record.opinions for span in outer.walk())


def print_summary(summary: Mapping[str, Any]) -> None:
    """Print the counts, how each file was read, and what was skipped."""
    rows = [
        (name.replace("_", " ").capitalize(), _worded(value))
        for name, value in summary.items()
        if value and not isinstance(value, list)
    ]
    print_table("", ["Corpus", ""], rows)
    files = summary["files"]
    rows_of_files = [
        (file["name"], file["format"], file["encoding"] or "", f"{file['records']:,}")
        for file in files[:_SHOWN]
    ]
    title = f"The first {_SHOWN} of {len(files):,} files" if len(files) > _SHOWN else ""
    print_table(title, ["File", "Format", "Encoding", "Records"], rows_of_files)
    layouts: dict[tuple[tuple[str, str], ...], str] = {}
    for file in files[:_SHOWN]:
        if file["columns"]:
            others = [("metadata", ", ".join(file["metadata"]))] if file["metadata"] else []
            layouts.setdefault((*file["columns"].items(), *others), file["name"])
    for columns, name in layouts.items():
        print_table(name if len(files) > 1 else "", ["Field", "Column"], columns)
    if summary["problems"]:
        problems = (problem.values() for problem in summary["problems"])
        print_table("Skipped", ["File", "Line", "Fault"], map(list, problems))


def _worded(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {count:,}" for name, count in value.items())
    return f"{value:,}" if isinstance(value, int) else str(value)


def print_agreement(levels: Mapping[str, "Agreement"]) -> None:
    """Print the paper's Tables 5 to 7, 9 and 10."""
    found = list(levels.values())
    names = [level.capitalize() for level in levels]
    pairs = list(zip(*(level.pairs for level in found), strict=True))
    print_table(
        "Agreement",
        ["", *names],
        [
            ["Items", *(f"{level.items:,}" for level in found)],
            *(
                [f"{pair[0].first} vs {pair[0].second}", *(_percent(p.share) for p in pair)]
                for pair in pairs
            ),
            ["Mean of the pairs", *(_percent(level.mean_pairwise) for level in found)],
            ["All agree", *(_percent(level.all_agree) for level in found)],
            ["Cohen's kappa", *(_coefficient(level.cohen_kappa) for level in found)],
            ["Fleiss's kappa", *(_coefficient(level.fleiss_kappa) for level in found)],
            ["Krippendorff's alpha", *(_coefficient(level.krippendorff_alpha) for level in found)],
        ],
    )
    print_table(
        "Gold standard",
        ["", *map(str.capitalize, found[0].classes), "Total", "Dropped"],
        [
            [name, *level.classes.values(), level.items - level.dropped, level.dropped]
            for name, level in zip(names, found, strict=True)
        ],
    )
    print_table(
        "Annotators against the gold standard",
        ["", "Annotator", "Precision", "Recall", "F"],
        [row for name, level in zip(names, found, strict=True) for row in _scores(name, level)],
    )


def _scores(name: str, level: "Agreement") -> Iterator[list[str]]:
    scores = [(score.precision, score.recall, score.f_measure) for score in level.annotators]
    for score, figures in zip(level.annotators, scores, strict=True):
        yield [name, score.annotator, *map(_percent, figures)]
    defined = (
        [figure for figure in column if figure is not None] for column in zip(*scores, strict=True)
    )
    yield [name, "Mean", *(_percent(fmean(column) if column else None) for column in defined)]


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.2%}"


def _coefficient(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
