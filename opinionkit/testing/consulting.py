"""Asking one expert, as a run would, for a test of its own."""

from collections.abc import Iterable, Mapping
from typing import Any

from opinionkit.base.errors import PluginError
from opinionkit.config.registry import Registry
from opinionkit.engine.asking import Reply
from opinionkit.engine.findings import Finding, findings
from opinionkit.testing.specimen import Specimen
from opinionkit.testing.suite import definitions_of
from opinionkit.text.corpus import as_documents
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
    specimen = Specimen(
        definition, options or {}, documents, language, Registry(plugins), samples=()
    )
    sentences = list(specimen.corpus.sentences())
    return findings(Reply.of(definition.name, specimen.plugin, sentences))
