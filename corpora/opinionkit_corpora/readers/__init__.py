"""The bundled readers."""

from opinionkit_corpora.discovery import hookimpl
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.readers.delimited import CsvReader, TsvReader
from opinionkit_corpora.readers.gold import FinegrainedReader, StrengthReader
from opinionkit_corpora.readers.json_records import JsonLinesReader


@hookimpl
def opinionkit_plugins() -> list[type[Reader]]:
    """Offer the readers, those with the most distinctive formats first."""
    return [JsonLinesReader, FinegrainedReader, StrengthReader, CsvReader, TsvReader]
