"""Fitting models to one corpus, computing each costly stage only once."""

import logging
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from opinionkit.base.errors import OpinionKitError
from opinionkit.base.scale import Floats, document_polarity
from opinionkit.base.workers import Workers
from opinionkit.config.registry import Plugins, Registry
from opinionkit.config.schema import Config
from opinionkit.engine.asking import ask, gather
from opinionkit.engine.model import FittedModel
from opinionkit.engine.model_folder import stored_weights
from opinionkit.engine.observing import gold_signs, observe
from opinionkit.engine.opinions import Opinions
from opinionkit.engine.provenance import provenance
from opinionkit.engine.results import Scores
from opinionkit.engine.targets import TargetFinder
from opinionkit.engine.word_features import word_sources
from opinionkit.mem.combiner import Combiner
from opinionkit.mem.evidence import Evidence
from opinionkit.mem.observations import Observations
from opinionkit.mem.review_weights import solve_by_review
from opinionkit.mem.solver import solve
from opinionkit.mem.star_trust import StarTrust
from opinionkit.plugin.calling.blame import blame, blame_unsendable
from opinionkit.plugin.calling.graphs import checked_graph
from opinionkit.plugin.interfaces.plugin import Expert, Plugin
from opinionkit.text.corpus import Corpus, Part, balanced, parse_parts, sentence_counts
from opinionkit.text.identifying import with_languages
from opinionkit.text.language import Language, load_language
from opinionkit.text.needs import Needs
from opinionkit.text.parsing import Parser
from opinionkit.text.pipeline import Pipeline
from opinionkit.text.sentence import Review
from opinionkit_corpora import Document

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fit:
    model: FittedModel
    scores: Scores
    record: dict[str, Any]
    """The seed, package versions and a hash of the input."""


class Experiment:
    """A parsed corpus, and the experts, evidence and graphs computed on it so far.

    Sentences are numbered through `documents` and then `train`. None of the kept stages can see
    a gold label, so folds may share them.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        train: Sequence[Document],
        config: Config,
        registry: Registry,
    ) -> None:
        self.config = config
        self.registry = registry
        self.language = load_language(config.analysis.language)
        self._workers = Workers(config.compute.workers, config.compute.scheduler)
        pipeline = Pipeline.of(self.language, config.analysis.pipeline)
        needs = registry.assemble(config, self.language).needs
        self.parser = Parser(self.language, pipeline, config.compute.cache, needs)
        documents = list(with_languages(documents, self.language))
        train = list(with_languages(train, self.language))
        self.requested = parse_parts(documents, self.parser, self._workers)
        if not sentence_counts(self.requested).any():
            raise OpinionKitError("There is no text to rate: every review is empty.")
        self.parts = self.requested + parse_parts(train, self.parser, self._workers, False)
        self.gold = gold_signs(self.parts)
        self._experts: dict[Hashable, Expert] = {}
        self._evidence: dict[Hashable, Evidence] = {}
        self._opinions: dict[Hashable, Opinions] = {}
        self._graphs: dict[Hashable, sparse.csr_array] = {}

    def fit(self, config: Config | None = None, annotations: Floats | None = None) -> Fit:
        """Fit under `config`, which may differ from the first in all but its `analysis`.

        `annotations` stands in for the corpus's own `gold`, with NaN for a withheld label.
        """
        config = config or self.config
        start = stored_weights(config.model.start_from) if config.model.start_from else {}
        annotations = self.gold if annotations is None else annotations
        plugins = self.plugins(config)
        seen = observe(self.parts, self.evidence(config), annotations)
        _check_supervision(seen, started=bool(start or config.model.weights))
        weights = self._sentence_weights(config)
        learns_variance = any(config.labels[name].agreement_precision for name in plugins.labels)
        star_trust = StarTrust.learn(seen) if learns_variance else None
        combiner = Combiner(config, plugins.labels, {}, star_trust)
        posterior = combiner.posterior(seen, weights, self._graph(config, plugins, weights))
        features = {
            name: evidence.features
            for name, evidence in seen.evidence.items()
            if name not in config.experts or config.experts[name].features
        }
        if config.model.weights:
            solution = solve_by_review(posterior, seen, features, config.model)
        else:
            solution = solve(posterior, features, start, config.model)
        if not solution.converged:
            log.warning("The fit had not converged after model.max_rounds = %d.", solution.rounds)
        combiner = replace(combiner, weights=solution.weights)
        combiner = combiner.corrected(seen, posterior, solution.predictions)
        rated = combiner.read_out(seen, posterior, solution.ratings, solution.predictions)
        parser = replace(self.parser, cached=False, needs=plugins.needs)
        model = FittedModel(
            combiner, plugins.experts, parser, self.registry.packages(config), self._workers
        )
        record = provenance(self.parts, config, model.packages)
        record |= {"rounds": solution.rounds, "converged": solution.converged}
        given = {
            name: self._opinions[_key(config, "experts", name, expert)]
            for name, expert in plugins.experts.items()
        }
        opinions = model.filer.gather(given, sentence_counts(self.requested).sum())
        return Fit(model, Scores.of(self.requested, rated, opinions), record)

    def analyse(self, needs: Needs) -> None:
        """Analyse the text further, if that is more than has been needed so far."""
        if (parser := self.parser.reaching(needs)) != self.parser:
            shards = parser.parse_all([part.documents for part in self.parts], self._workers)
            self.parser = parser
            self.parts = [
                replace(it, shard=new) for it, new in zip(self.parts, shards, strict=True)
            ]
            self.requested = self.parts[: len(self.requested)]

    def corpus(self, config: Config, parts: Sequence[Part] | None = None) -> Corpus:
        return Corpus(parts or self._weighted(config), self.language, self._workers, config.seed)

    def plugins(self, config: Config) -> Plugins:
        """The config's plugins, with the experts fitted."""
        plugins = self.registry.assemble(config, self.language)
        self.analyse(plugins.needs)
        for name, expert in plugins.experts.items():
            key = _key(config, "experts", name, expert)
            if key not in self._experts:
                expert.experts = {other: plugins.experts[other] for other in expert.experts}
                with blame(f"expert '{name}'", "in fit"):
                    expert.fit(self.corpus(config))
                self._experts[key] = expert
            plugins.experts[name] = self._experts[key]
        for plugin in (*plugins.labels.values(), *plugins.similarities.values()):
            plugin.experts = {other: plugins.experts[other] for other in plugin.experts}
        return plugins

    def evidence(self, config: Config) -> dict[str, Evidence]:
        """What each of the config's experts found, and the features of the words."""
        experts = self.plugins(config).experts
        keys = {name: _key(config, "experts", name, expert) for name, expert in experts.items()}
        keys |= {source: source for source in word_sources(config.model)}
        missing = [name for name, key in keys.items() if key not in self._evidence]
        if missing:
            asked = {name: experts[name] for name in missing if name in experts}
            question = partial(
                _ask_about, asked, [it for it in missing if it not in asked], self.language
            )
            with blame_unsendable(asked):
                blocks = list(self.corpus(config).map(question, "Asking the experts"))
            for name in missing:
                self._evidence[keys[name]] = Evidence.stack(
                    [it.evidence.pop(name) for it in blocks]
                )
            for name in asked:
                self._opinions[keys[name]] = Opinions.stack([it.opinions[name] for it in blocks])
        return {name: self._evidence[key] for name, key in keys.items()}

    def _graph(self, config: Config, plugins: Plugins, weights: Floats) -> sparse.csr_array | None:
        total = None
        for name, similarity in plugins.similarities.items():
            key = _key(config, "similarities", name, similarity)
            if key not in self._graphs:
                self._graphs[key] = checked_graph(name, similarity, self.corpus(config))
            graph = self._graphs[key].astype(np.float64) * config.similarities[name].weight
            total = graph if total is None else total + graph
        if total is not None:
            # Edges are weighted as their sentences are, so that the balance of terms is kept.
            roots = np.sqrt(weights)
            total.data *= np.repeat(roots, np.diff(total.indptr)) * roots[total.indices]
        return total

    def _weighted(self, config: Config) -> list[Part]:
        return balanced(self.parts) if config.model.balance else self.parts

    def _sentence_weights(self, config: Config) -> Floats:
        parts = self._weighted(config)
        weights = [
            part.class_weights[document_polarity(document)] if part.class_weights else 1.0
            for part in parts
            for document in part.documents
        ]
        return np.repeat(np.array(weights), sentence_counts(parts))


class _Block(NamedTuple):
    """What each expert said of some reviews."""

    evidence: dict[str, Evidence]
    opinions: dict[str, Opinions]


def _ask_about(
    experts: Mapping[str, Expert],
    sources: Sequence[str],
    language: Language,
    reviews: Sequence[Review],
) -> _Block:
    sentences = [sentence for review in reviews for sentence in review.sentences]
    replies = ask(experts, sentences)
    finder = TargetFinder(language)
    return _Block(
        gather(replies, sources, sentences, language),
        {name: Opinions.of(reply, finder) for name, reply in replies.items()},
    )


def _key(config: Config, section: str, name: str, plugin: Plugin) -> Hashable:
    """Everything that a plugin's work on this corpus depends on."""
    table = getattr(config, section)[name]
    required = tuple(_key(config, "experts", *other) for other in plugin.experts.items())
    return section, table.plugin, repr(table.options), config.seed, config.model.balance, required


def _check_supervision(seen: Observations, started: bool) -> None:
    if not np.isnan(seen.annotations.signs).all():
        return
    stars = np.unique(seen.document.ratings[~np.isnan(seen.document.ratings)])
    if not len(stars) and not started:
        raise OpinionKitError(
            "No review has a rating, so there is nothing to learn from. Name the column of stars "
            "with --column rating=NAME, or rate the text with `opinionkit predict`."
        )
    if not len(stars):
        log.warning("No review has a rating, so the model that the run starts from decides.")
    elif len(stars) == 1:
        log.warning("All reviews have the same rating, so little can be learned from them.")
