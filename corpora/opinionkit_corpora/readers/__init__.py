"""The bundled readers."""

from opinionkit_corpora.discovery import hookimpl
from opinionkit_corpora.reader import Reader
from opinionkit_corpora.readers.assessors import AssessorsReader
from opinionkit_corpora.readers.blitzer import BlitzerReader
from opinionkit_corpora.readers.blogs import BlogReader
from opinionkit_corpora.readers.delimited import CsvReader, TsvReader
from opinionkit_corpora.readers.frames import ParquetReader
from opinionkit_corpora.readers.gold import FinegrainedReader, StrengthReader
from opinionkit_corpora.readers.hu_liu import HuLiuReader
from opinionkit_corpora.readers.json_records import JsonLinesReader, JsonReader
from opinionkit_corpora.readers.judgements import NoveltyQrelsReader, NtcirQrelsReader, QrelsReader
from opinionkit_corpora.readers.news import KuReader, NoveltyReader, NtcirReader, TrecReader
from opinionkit_corpora.readers.plain import TextReader
from opinionkit_corpora.readers.semeval import SemEvalReader
from opinionkit_corpora.readers.topics import NtcirTopicReader, TrecTopicReader
from opinionkit_corpora.readers.workbooks import ExcelReader


@hookimpl
def opinionkit_plugins() -> list[type[Reader]]:
    """Offer the readers, those with the most distinctive formats first."""
    return [
        *(ExcelReader, ParquetReader, JsonLinesReader, JsonReader),
        *(BlogReader, KuReader, NoveltyReader, NtcirReader, TrecReader),
        *(SemEvalReader, BlitzerReader, TrecTopicReader, NtcirTopicReader),
        *(FinegrainedReader, StrengthReader, HuLiuReader),
        *(QrelsReader, NtcirQrelsReader, NoveltyQrelsReader),
        *(CsvReader, TsvReader, AssessorsReader, TextReader),
    ]
