"""A program that uses `opinionkit_corpora` 0.1.0. It runs in a copy of the folder above."""

import datetime
import json
from dataclasses import replace
from pathlib import Path

import opinionkit_corpora as corpora
from opinionkit_corpora import (
    Aspect,
    Assessment,
    Document,
    Judgement,
    OpinionSpan,
    OpinionTag,
    Polarity,
    SentenceSpan,
    Topic,
    read_documents,
)

FORMATS = Path("inputs/formats")

# Every field, by position.
good = Polarity.POSITIVE
aspect = Aspect("lid", good, 2, "design", 4, 7, ("u",))
assessment = Assessment("a", True, good, "author")
sentence = SentenceSpan(0, 16, good, 1.5, (aspect,), "s1", True, False, (assessment,))
keyword = OpinionSpan(OpinionTag.KEYWORD, 11, 15, "POS", ())
outer = OpinionSpan(OpinionTag.SENTENCE, 0, 16, "SUP", (keyword,))
day = datetime.date(2025, 1, 31)
text = "The lid is good."
document = Document("d", text, 4.0, good, "Good", "mug", day, "7", (sentence,), (outer,), "lids", 2)
assert list(outer.walk()) == [outer, keyword]
assert outer.polarity == "positive"
assert replace(document, rating=None) != document
assert list(read_documents("native.jsonl")) == [document]
stored = json.loads(Path("native.jsonl").read_text("utf-8"))
assert stored.items() <= json.loads(json.dumps(corpora.to_native(record=document))).items()
assert Topic("7", "Lids", "On lids", "Any lid", ("lid",), {"dom": "Home"}).fields["dom"] == "Home"

for name in ("jsonl", "csv", "tsv", "ku"):
    path = f"written.{name}"
    assert corpora.write_documents(documents=[document], destination=path, format=name) == 1
    assert [it.text for it in read_documents(path, name)] == [text]

topics = list(corpora.read_topics(sources=FORMATS / "topics.txt", format="trec-topics"))
judgements = list(corpora.read_judgements(FORMATS / "qrels.txt", "qrels"))
assert judgements[0] == Judgement("7", "FT911-12", 2, None)
both = [FORMATS / "topics.txt", FORMATS / "qrels.txt"]
assert list(corpora.read_records(both)) == topics + judgements
joined = read_documents(FORMATS / "news.sgml", topics=both[0], judgements=both[1], grades="opinion")
assert ("FT911-12", 2, "negative") in [(it.id, it.grade, it.polarity) for it in joined]

Path("mine.csv").write_bytes("words,marks,day\nCafé,10,01/02/2024\nOdd,lots,\n".encode("cp1252"))
options = {
    "encoding": "cp1252",
    "columns": {"text": "words", "rating": "marks", "date": 3},
    "scale": "0-10",
    "date_order": "dmy",
    "sheet": None,
    "skip_bad": True,
    "novel": (),
    "reader_options": {},
}
assert corpora.ReadOptions(format="csv", **options).scale == (0, 10)
report = corpora.ReadReport()
(read,) = read_documents("mine.csv", format="csv", report=report, **options)
assert (read.text, read.rating, read.date) == ("Café", 5, datetime.date(2024, 2, 1))
(problem,), (file,) = report.skipped, report.files
assert problem == corpora.Problem("mine.csv", 3, problem.message)
assert (file.name, file.format, file.records, file.scale) == ("mine.csv", "csv", 1, (0, 10))
assert (file.encoding, file.columns["text"], report.ignored) == ("cp1252", "words", [])

copies = {name: list(read_documents(f"inputs/annotators/{name}.sgml")) for name in "abc"}
level = corpora.measure_agreement(annotations=copies, strict=False)["sentence"]
assert isinstance(level, corpora.Agreement)
assert (level.items, round(level.fleiss_kappa, 3)) == (5, 0.525)
assert 0 < level.annotators[0].f_measure <= 1
assert len(corpora.gold_standard(annotations=copies, strict=True)) == 2
assert corpora.validate_tags(sources="inputs/annotators/a.sgml", encoding="utf-8") == []

with corpora.atomic_output(path="cell.txt") as stream:
    stream.write(corpora.spreadsheet_safe(cell="=1"))
assert Path("cell.txt").read_text() == "'=1"
try:
    corpora.refuse_overwrite(output=Path("cell.txt"), inputs=["cell.txt"])
except corpora.CorpusError:
    pass
else:
    raise AssertionError("An input may be overwritten.")

assert issubclass(corpora.installed_readers()["csv"], corpora.Reader)
(socal,) = corpora.installed_plugins(wanted=lambda entry: entry.name == "socal")
assert socal == corpora.InstalledPlugin("socal", "opinionkit", socal.version, socal.plugin, None)
