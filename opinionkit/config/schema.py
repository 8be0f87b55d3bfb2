"""What a config can say."""

from typing import Annotated, Self

import tomli_w
from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from opinionkit.base.errors import suggest
from opinionkit.base.scale import BOUNDARY, MAX_RATING
from opinionkit.plugin.tables import (
    ExpertConfig,
    LabelConfig,
    OpenSection,
    Section,
    SimilarityConfig,
    Unsettable,
)

DOCUMENT = "document"
ANNOTATIONS = "annotations"
BIGRAMS = "bigrams"
JARGON = "the corpus's words"
"""With `BIGRAMS`, the features that come from no expert. No table can have this name."""
NO_PRESET = "none"

Name = Annotated[str, Field(pattern=r"^[\w-]+$")]


class CorpusConfig(OpenSection):
    path: str
    """A file, folder or glob."""
    format: str | None = None
    """Recognised from the file unless it is named."""
    train: bool = False
    """Learn from it, but leave it out of the results."""


class AnalysisConfig(Section):
    language: str = "en"
    """A language's code, or the path of a language file."""
    pipeline: str = ""
    """An installed spaCy pipeline or a folder, in place of the language's own."""


class ModelConfig(Section):
    feature_variance: PositiveFloat = 1 / 3
    """How far a rating may lie from what its features predict (sigma squared)."""
    rating_variance: PositiveFloat = 10.0
    """How far ratings may lie from zero (lambda squared)."""
    sparsity: NonNegativeFloat = 0.03
    """The L1 prior (alpha), before it is scaled by the root of the number of sentences."""
    bigrams: bool = True
    """Whether pairs of words are features."""
    jargon: bool = False
    """Whether single words are features, so that a run learns those of its own domain."""
    min_feature_count: PositiveInt = 3
    """A feature in fewer sentences than this is dropped."""
    balance: bool = True
    """Whether negative, neutral and positive reviews count the same in all."""
    start_from: str = ""
    """`general` or a model's folder: weights shrink towards that model's, and not towards zero."""
    weights: dict[Name, dict[str, float]] = {}
    """Weights for experts' features that were fitted beforehand. If any are given, they stay as
    they are, and the other features learn from whole reviews what these leave unexplained."""
    significance: NonNegativeFloat = 1.0
    """With `weights`, by how many standard errors another feature must beat chance to count."""
    sample: NonNegativeInt = 0
    """Of more reviews than this, a run learns from a stratified sample; 0 to learn from all."""
    tolerance: PositiveFloat = 1e-3
    """The fit has converged when a round moves the ratings by less (root mean square)."""
    max_rounds: PositiveInt = 100


class ReadoutConfig(Section):
    boundary: PositiveFloat = BOUNDARY
    """Where `other` ends and an opinion begins (b+ and -b-)."""
    variance: PositiveFloat = 0.1
    """How soft that boundary is."""
    subjectivity: Unsettable[float] = None
    """Log odds that a sentence gives an opinion at all, to which the experts add theirs. If it is
    not set, the rating alone decides."""
    conviction: NonNegativeFloat = 0.0
    """What each point of the hidden rating, on either side, adds to those log odds."""
    strength_floor: Unsettable[Annotated[float, Field(gt=0, le=MAX_RATING)]] = None
    """If set, a rating takes its strength from the experts' ratings of the sentence itself, and
    this is the strength of an opinion that they do not see."""
    decisiveness: PositiveFloat = 3.0
    """With `strength_floor`, how soon more certainty of a side stops adding to the rating."""
    correction_penalty: Unsettable[PositiveFloat] = None
    """If set, annotated sentences teach a correction to the probabilities, with this L2 penalty."""
    theme_fit: Annotated[float, Field(gt=0, le=1)] = 0.35
    """How near an opinion's meaning must come to a theme, as a cosine, to count under it."""


class ComputeConfig(Section):
    workers: NonNegativeInt = 0
    """How many processes to use; 0 for one on each core."""
    scheduler: str = ""
    """The address of a Dask scheduler, to use a cluster."""
    cache: bool = True
    """Whether parses and slow plugins' outputs are kept for later runs."""


class Config(Section):
    """A whole experiment. Get one from `load_config`."""

    extends: str = NO_PRESET
    """The preset that this config changes, or `none`."""
    seed: NonNegativeInt = 0
    corpora: list[CorpusConfig] = []
    analysis: AnalysisConfig = AnalysisConfig()
    experts: dict[Name, ExpertConfig] = {}
    labels: dict[Name, LabelConfig] = {}
    similarities: dict[Name, SimilarityConfig] = {}
    model: ModelConfig = ModelConfig()
    readout: ReadoutConfig = ReadoutConfig()
    compute: ComputeConfig = ComputeConfig()

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name in self.experts.keys() & {DOCUMENT, ANNOTATIONS, BIGRAMS}:
            raise ValueError(f"experts.{name}: that name is reserved; choose another")
        if self.model.weights and self.model.start_from:
            raise ValueError("model.start_from: it cannot go with model.weights. Give only one")
        for name in self.model.weights.keys() - self.experts.keys():
            raise ValueError(f"model.weights.{name}: no such expert. {suggest(name, self.experts)}")
        sources = {DOCUMENT, ANNOTATIONS, *self.experts}
        for name, label in self.labels.items():
            if label.enabled and label.source not in sources:
                raise ValueError(
                    f"labels.{name}.source: unknown source '{label.source}'. "
                    + suggest(label.source, sources)
                )
        return self

    def to_toml(self) -> str:
        """The config as a file that gives the same experiment."""
        return tomli_w.dumps(self.model_dump(mode="json", exclude_none=True))
