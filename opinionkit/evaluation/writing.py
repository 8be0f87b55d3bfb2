"""An evaluation as a file."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.layouts import check_output
from opinionkit.base.table_files import TABLE_SUFFIXES, table_suffix, write_table
from opinionkit.evaluation.figures import Figures
from opinionkit.evaluation.tables import tables
from opinionkit_corpora import atomic_output

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


def writer_for(path: str | os.PathLike[str]) -> Callable[[Figures, Path], None]:
    writers = {".json": _write_json, ".md": _write_markdown}
    if writer := _write_rows if table_suffix(path) else writers.get(Path(path).suffix.lower()):
        return writer
    known = ", ".join([*writers, *TABLE_SUFFIXES])
    raise OpinionKitError(f"{path}: unknown kind of file. End the name in {known}.")


def write_evaluation(evaluation: Figures, path: str | os.PathLike[str]) -> None:
    check_output(path)
    writer_for(path)(evaluation, Path(path))


def _write_json(evaluation: Figures, path: Path) -> None:
    with atomic_output(path) as file:
        print(evaluation.to_json(), file=file)


def _write_markdown(evaluation: Figures, path: Path) -> None:
    with atomic_output(path) as file:
        for title, columns, rows in tables(evaluation):
            lines = map(_markdown_row, [columns, ["---"] * len(columns), *rows])
            print(f"## {title}", "", *lines, "", sep="\n", file=file)


def _markdown_row(cells: Iterable[str]) -> str:
    escaped = (_MARKUP.sub(r"\\\g<0>", " ".join(cell.split())) for cell in cells)
    return f"| {' | '.join(escaped)} |"


def _write_rows(evaluation: Figures, path: Path) -> None:
    columns = "domain", "value", "low", "high", "p_value"
    rows = (
        {"table": table, "name": name, "metric": metric} | {it: figure.get(it) for it in columns}
        for table, name, metric, figure in _figures(evaluation)
    )
    write_table(rows, path)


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
