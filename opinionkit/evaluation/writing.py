"""An evaluation as a file."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

from opinionkit.base.errors import OpinionKitError
from opinionkit.evaluation.figures import Figures
from opinionkit.evaluation.tables import tables
from opinionkit_corpora import atomic_output, spreadsheet_safe

_Writer = Callable[[Figures, TextIO], object]
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


def writer_for(path: str | os.PathLike[str]) -> _Writer:
    writers: dict[str, _Writer] = {".json": _write_json, ".md": _write_markdown, ".csv": _write_csv}
    if writer := writers.get(Path(path).suffix.lower()):
        return writer
    raise OpinionKitError(f"{path}: unknown kind of file. End the name in {', '.join(writers)}.")


def write_evaluation(evaluation: Figures, path: str | os.PathLike[str]) -> None:
    write = writer_for(path)
    with atomic_output(path) as file:
        write(evaluation, file)


def _write_json(evaluation: Figures, file: TextIO) -> None:
    print(evaluation.to_json(), file=file)


def _write_markdown(evaluation: Figures, file: TextIO) -> None:
    for title, columns, rows in tables(evaluation):
        lines = map(_markdown_row, [columns, ["---"] * len(columns), *rows])
        print(f"## {title}", "", *lines, "", sep="\n", file=file)


def _markdown_row(cells: Iterable[str]) -> str:
    escaped = (_MARKUP.sub(r"\\\g<0>", " ".join(cell.split())) for cell in cells)
    return f"| {' | '.join(escaped)} |"


def _write_csv(evaluation: Figures, file: TextIO) -> None:
    columns = "table", "name", "metric", "domain", "value", "low", "high", "p_value"
    writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for table, name, metric, figure in _figures(evaluation):
        row = {"table": table, "name": name, "metric": metric, **figure}
        writer.writerow({column: spreadsheet_safe(cell) for column, cell in row.items()})


def _figures(evaluation: Figures) -> Iterator[tuple[str, str, str, dict[str, object]]]:
    for system, scores in evaluation.systems.items():
        for metric, estimate in scores.items():
            for domain, part in {"": estimate, **estimate.domains}.items():
                yield "systems", system, metric, {"domain": domain, **asdict(part)}
    for test in evaluation.comparisons:
        yield (
            "comparisons",
            f"{test.system} - {test.baseline}",
            test.metric,
            asdict(test.difference),
        )
    for true, counts in evaluation.confusion.items():
        for said, count in counts.items():
            yield "confusion", true, said, {"value": count}
    for expert, summary in evaluation.experts.items():
        for metric, value in asdict(summary).items():
            yield "experts", expert, metric, {"value": value}
    for removed, changes in evaluation.ablation.items():
        for metric, change in changes.items():
            yield "ablation", removed, metric, asdict(change)
