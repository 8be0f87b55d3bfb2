"""Tables in which several assessors mark each sentence, as in NTCIR's opinion tasks (MOAT)."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Annotated, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, model_validator

from opinionkit_corpora.agreement.items import majority
from opinionkit_corpora.errors import BadRecordError, excerpt, suggestion
from opinionkit_corpora.native import joined_sentences
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.readers.delimited import CsvReader
from opinionkit_corpora.readers.workbooks import ExcelReader
from opinionkit_corpora.records import Assessment, Document, Polarity, SentenceSpan
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables.names import found_columns, match, no_text, plain_name
from opinionkit_corpora.values.ratings import is_missing, parse_polarity

_Names = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda names: names.split(",") if isinstance(names, str) else names),
]
_ANSWERS = {
    **dict.fromkeys(("y", "yes", "1", "true", "是"), True),
    **dict.fromkeys(("n", "no", "0", "false", "否"), False),
}
_POLARITIES = {
    **dict.fromkeys(("sup", "1", "+1"), Polarity.POSITIVE),
    **dict.fromkeys(("nsp", "-1"), Polarity.NEGATIVE),
    "0": Polarity.OTHER,
}


class _Sentence(NamedTuple):
    document: tuple[str, str | None]
    """Its id and topic."""
    text: str
    span: SentenceSpan
    others: dict[str, str | None]


class AssessorsReader(Reader):
    """One row for each sentence. Rows that follow one another with one `id` are a document."""

    name = "assessors"

    class Options(BaseModel):
        """Each of the lists names one column for each assessor, in the same order."""

        polarity: _Names = ()
        opinionated: _Names = ()
        holder: _Names = ()
        sentence: str | None = None
        """The column of sentence numbers."""

        @model_validator(mode="after")
        def _one_column_each(self) -> Self:
            counts = {len(names) for names in (self.polarity, self.opinionated, self.holder)}
            if not (self.polarity or self.opinionated) or len(counts - {0}) > 1:
                raise ValueError(
                    "name one column for each assessor, as in --reader-option polarity=p1,p2,p3, "
                    "and as many for opinionated and holder if the table has them"
                )
            return self

    def read(self, source: Source) -> Iterator[Document]:
        for (identifier, topic), group in groupby(self._sentences(source), lambda it: it.document):
            rows = list(group)
            text, spans = joined_sentences((row.text, row.span) for row in rows)
            # A cell that changes from row to row is about a sentence, and may well be its label.
            metadata = {
                name: cell
                for name, cell in rows[0].others.items()
                if cell is not None and all(row.others[name] == cell for row in rows)
            }
            yield Document(identifier, text, topic=topic, sentences=spans, metadata=metadata)

    def _sentences(self, source: Source) -> Iterator[_Sentence]:
        table = ExcelReader() if ExcelReader.recognises(source) else CsvReader()
        summary = source.summary
        for number, (line, row) in enumerate(table.rows(source), 1):
            cells = {plain_name(name): None if c is None else str(c) for name, c in row.items()}
            if not summary.columns:
                self._choose_columns(source, line, list(row))
            value = {field: cells[plain_name(name)] for field, name in summary.columns.items()}
            try:
                span = self._span(cells)
            except BadRecordError as error:
                source.reject(line, str(error))
            else:
                identifier = value.get("id") or f"{source.stem}:{number}"
                others = {name: cells[plain_name(name)] for name in summary.metadata}
                yield _Sentence((identifier, value.get("topic")), value["text"] or "", span, others)

    def _choose_columns(self, source: Source, line: int, names: list[str]) -> None:
        options = self.options
        mapped = [*options.polarity, *options.opinionated, *options.holder, options.sentence]
        for name in filter(None, mapped):
            if plain_name(name) not in map(plain_name, names):
                raise source.error(line, f"no column {name!r}. {suggestion(name, names)}")
        found = found_columns(names, source.options.columns)
        if "text" not in found:
            raise source.error(line, str(no_text(names)))
        columns = {role: name for role, name in found.items() if role in ("id", "text", "topic")}
        verdicts = (name for name in names if match(name, "polarity") or match(name, "rating"))
        taken = {plain_name(name) for name in (*mapped, *columns.values(), *verdicts) if name}
        source.summary.columns = columns
        source.summary.metadata = [name for name in names if plain_name(name) not in taken]

    def _span(self, cells: Mapping[str, str | None]) -> SentenceSpan:
        options = self.options

        def cell(names: tuple[str, ...], assessor: int) -> str | None:
            value = cells[plain_name(names[assessor])] if names else None
            return None if is_missing(value) else value

        assessments = tuple(
            _assessment(
                name.strip(),
                cell(options.opinionated, number),
                cell(options.polarity, number),
                cell(options.holder, number),
            )
            for number, name in enumerate(options.polarity or options.opinionated)
        )
        votes = [vote.polarity if vote.opinionated else Polarity.OTHER for vote in assessments]
        number = cells[plain_name(options.sentence)] if options.sentence else None
        return SentenceSpan(0, 0, majority(votes), id=number, assessments=assessments)


def _assessment(
    name: str, answer: str | None, polarity: str | None, holder: str | None
) -> Assessment:
    if answer is not None and answer.lower() not in _ANSWERS:
        raise BadRecordError(f"{excerpt(answer)} does not say yes or no to an opinion.")
    if answer is not None and not _ANSWERS[answer.lower()]:
        return Assessment(name, opinionated=False)
    direction = _POLARITIES.get((polarity or "").lower()) or parse_polarity(polarity)
    return Assessment(name, bool(answer or direction), direction, holder)
