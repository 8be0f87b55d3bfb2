"""Checking files against the tagging scheme."""

import os
from collections.abc import Iterable

from opinionkit_corpora.errors import CorpusError
from opinionkit_corpora.inputs import input_files
from opinionkit_corpora.ku.scheme import breaches
from opinionkit_corpora.readers.news import KuReader
from opinionkit_corpora.reading import checked_options
from opinionkit_corpora.report import Problem, ReadReport
from opinionkit_corpora.source import Source

_Path = str | os.PathLike[str]


def validate_tags(sources: _Path | Iterable[_Path], encoding: str | None = None) -> list[Problem]:
    """Return every breach of Ku's scheme in the files, each with its line."""
    options = checked_options(None, {"encoding": encoding, "skip_bad": True})
    problems = []
    for given in [sources] if isinstance(sources, str | os.PathLike) else sources:
        is_markup = False
        for file in input_files(given):
            report = ReadReport()
            source = Source(file.name, file.open, options, report)
            if not KuReader.could_hold_tags(source):
                continue
            is_markup = True
            found = [
                Problem(file.name, breach.line, breach.message)
                for record in KuReader().records(source)
                for breach in breaches(record)
            ]
            problems += sorted(found + report.skipped, key=lambda problem: problem.line or 0)
        if not is_markup:
            raise CorpusError(f"{os.fspath(given)}: no <DOC> or opinion tag found to validate.")
    return problems
