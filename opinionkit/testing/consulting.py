"""Asking one expert, as a run would, for a test of its own."""

from collections.abc import Iterable, Mapping
from typing import Any

from opinionkit.analysis.corpus import as_documents
from opinionkit.errors import PluginError
from opinionkit.explanation import findings
from opinionkit.explanation.findings import Finding
from opinionkit.registry import Registry
from opinionkit.testing.suite import definitions_of
from opinionkit.testing.trial import Trial
from opinionkit_corpora import Document


def consult(
    expert: object,
    texts: Iterable[str | Document] | str | Document,
    *,
    options: Mapping[str, Any] | None = None,
    language: str = "en",
    plugins: Iterable[object] = (),
) -> list[Finding]:
    """Fit an expert, and those that it requires, to the texts. Give its view of each sentence.

    The other arguments are as for `run_checks`.
    """
    experts = [found for found in definitions_of(expert) if found.kind == "expert"]
    if len(experts) != 1:
        raise PluginError(f"{expert} stands for {len(experts)} experts. Name exactly one.")
    (definition,) = experts
    documents = list(as_documents(texts))
    trial = Trial(definition, options or {}, documents, language, Registry(plugins), samples=())
    sentences = list(trial.corpus.sentences())
    return [own for (own,) in findings.consult({definition.name: trial.plugin}, sentences)]
