"""`opinionkit explain`."""

import sys
from collections.abc import Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.layouts import check_output
from opinionkit.base.table_files import table_suffix, write_table
from opinionkit.cli.answering import AsJson, Top, print_json
from opinionkit.cli.configuring import ModelFolder, PipelineName, PluginFiles, Preset
from opinionkit.cli.console import out, print_table, printable
from opinionkit.cli.predict import Rating
from opinionkit.cli.sentences import print_sentences
from opinionkit_corpora import Document

if TYPE_CHECKING:
    from opinionkit.answers.explanation.explain import Explanation
    from opinionkit.answers.explanation.learned import LearnedPhrase
    from opinionkit.answers.explanation.masking import WordEffect
    from opinionkit.engine.findings import Finding, FoundPhrase


def explain(
    folder: Annotated[
        Path | None, typer.Argument(metavar="RUN_DIR", help="The same as --model.")
    ] = None,
    texts: Annotated[
        list[str] | None, typer.Option("--text", metavar="TEXT", help="A text to explain.")
    ] = None,
    rating: Rating = None,
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="Explain this document of the run.")
    ] = None,
    index: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Only its sentence N, from 0.")
    ] = None,
    learned: Annotated[
        bool, typer.Option("--learned", help="List the words and phrases that the model learned.")
    ] = False,
    top: Top = 15,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --learned, write them all as a table.")
    ] = None,
    model: ModelFolder = None,
    preset: Preset = None,
    plugins: PluginFiles = None,
    pipeline: PipelineName = "",
    details: Annotated[
        bool, typer.Option("--details", help="Also show what each expert found and contributed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show why a sentence got its rating, or what a model learned."""
    from opinionkit.api.model import load
    from opinionkit.api.run import load_run

    mistakes = {
        "Give one of --text TEXT, --document ID and --learned.": (
            bool(texts) + (document is not None) + learned != 1
        ),
        "Give RUN_DIR or --model, not both.": folder and model,
        "--text is empty, so there is nothing to explain.": not all(map(str.strip, texts or ())),
        "--rating goes with --text.": rating is not None and not texts,
        "--preset goes with --text. A run keeps its own config.": preset and folder,
        "--index goes with --document.": index is not None and document is None,
        "--output goes with --learned.": output and not learned,
    }
    for message in filter(mistakes.get, mistakes):
        raise OpinionKitError(message)
    folder = folder or model
    if document is not None:
        if folder is None:
            raise OpinionKitError(
                "--document needs a run: opinionkit explain RUN_DIR --document ID"
            )
        explanations = load_run(folder, plugins=plugins or ()).explain(document, index)
    else:
        loaded = load(folder, preset=preset or "", plugins=plugins or (), pipeline=pipeline)
        if learned:
            _give_learned(loaded.learned(), top, output, as_json)
            return
        explanations = loaded.explain(
            Document(str(number), text, rating) for number, text in enumerate(texts or (), 1)
        )
    if as_json:
        print_json(explanations)
    elif not explanations:
        out.print("That text has no sentences.")
    else:
        for explanation in explanations:
            _print_explanation(explanation)
            if details:
                _print_details(explanation)


def _print_explanation(explanation: "Explanation") -> None:
    sentence = explanation.sentence
    print_sentences([sentence])
    shares = sentence.p_positive, sentence.p_other, sentence.p_negative
    odds = "{:.0%} positive, {:.0%} other, {:.0%} negative.".format(*shares)
    out.print(f"{odds} {explanation.reason}", style="dim", soft_wrap=True)
    if explanation.deciding:
        words = (f"“{' '.join(it.text.split())}” {it.rating:+.1f}" for it in explanation.deciding)
        out.print(printable(f"The words that decided: {', '.join(words)}"), soft_wrap=True)
    for name, part in explanation.parts.items():
        if round(part, 2):
            out.print(printable(f"  {part:+.2f} from {name}"))
    out.print()


def _print_details(explanation: "Explanation") -> None:
    sentence = explanation.sentence
    if explanation.p_opinion is not None:
        out.print(f"An opinion at all: {explanation.p_opinion:.0%}.\n")
    rows = [row for each in explanation.findings for row in _finding_rows(each, explanation.words)]
    print_table("", ("expert", "verdict", "phrase", "rating", "detail"), rows)
    parts = [(name, f"{part:+.3f}") for name, part in explanation.contributions.items() if part]
    total = "= rating", f"{sentence.rating:+.3f}"
    print_table("", ("contribution of", "amount"), [*parts, total])
    if explanation.features:
        features = [(f.name, f.source, f"{f.effect:+.3f}") for f in explanation.features]
        print_table("", ("strongest features", "from", "effect"), features)


def _finding_rows(finding: "Finding", words: Sequence["WordEffect"]) -> list[tuple[str, ...]]:
    if not finding.phrases:
        return [(finding.expert, "-", "(abstains)", "", "")]
    phrases = [
        (
            *(("", "") if number else (finding.expert, _verdict(finding.verdict))),
            "(whole sentence)" if phrase.whole else " ".join(phrase.text.split()),
            _verdict(phrase.polarity if phrase.rating is None else phrase.rating),
            _detail(phrase),
        )
        for number, phrase in enumerate(finding.phrases)
    ]
    own = (word for word in words if word.expert == finding.expert)
    return [*phrases, *(("", "", f"  {w.text}", "", f"moves it by {w.effect:+.2f}") for w in own)]


def _detail(phrase: "FoundPhrase") -> str:
    details = [f"negator: {word}" for word in phrase.negators]
    details += [f"intensifier: {word}" for word in phrase.intensifiers]
    if phrase.subjectivity is not None:
        details.append(f"subjectivity {phrase.subjectivity:+.1f}")
    return "\n".join(details)


def _verdict(verdict: float | str | None) -> str:
    return "-" if verdict is None else verdict if isinstance(verdict, str) else f"{verdict:+.2f}"


def _give_learned(
    phrases: Sequence["LearnedPhrase"], top: int, output: Path | None, as_json: bool
) -> None:
    if output:
        check_output(output)
        if output.is_file() and not table_suffix(output):
            raise OpinionKitError(f"{output} exists and is no table. Choose a name ending in .csv.")
        write_table((it._asdict() for it in phrases), output, ("text", "rating", "source"), ".csv")
        print(printable(f"Wrote {len(phrases):,} words and phrases to {output}"), file=sys.stderr)
    if as_json:
        print_json(phrases)
    elif not phrases:
        out.print("The model learned no words or phrases.")
    elif not output:
        for source, group in groupby(phrases, key=lambda phrase: phrase.source):
            _print_extremes(source, list(group), top)


def _print_extremes(source: str, phrases: Sequence["LearnedPhrase"], top: int) -> None:
    positive, negative = (
        [(p.text, f"{p.rating:+.2f}") for p in phrases[::way] if p.rating * way > 0][:top]
        for way in (1, -1)
    )
    rows = [left + right for left, right in zip_longest(positive, negative, fillvalue=("", ""))]
    columns = ("most positive", "rating", "most negative", "rating")
    print_table(f"{source}: {len(phrases):,} learned", columns, rows)
