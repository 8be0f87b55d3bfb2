"""The measures of section 4 of Ku, Liang and Chen (2006), and the usual chance-corrected ones."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from opinionkit_corpora.agreement.alignment import Annotations, aligned
from opinionkit_corpora.agreement.items import (
    CLASS_OF_POLARITY,
    NO_OPINION,
    items_by_level,
    majority,
)

_Votes = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PairAgreement:
    """How two annotators agree. `share` is the paper's formula 1."""

    first: str
    second: str
    share: float
    cohen_kappa: float | None


@dataclass(frozen=True, slots=True)
class AnnotatorScore:
    """One annotator against the gold standard (Table 10)."""

    annotator: str
    precision: float | None
    recall: float | None
    f_measure: float | None


@dataclass(frozen=True, slots=True)
class Agreement:
    """The agreement at one level. Shares run from 0 to 1, and an undefined figure is None."""

    items: int
    pairs: tuple[PairAgreement, ...]
    mean_pairwise: float
    all_agree: float
    cohen_kappa: float | None
    """The mean over the pairs."""
    fleiss_kappa: float | None
    krippendorff_alpha: float | None
    classes: dict[str, int]
    """The items of each class in the gold standard (Table 9)."""
    dropped: int
    """The items that the gold standard leaves out."""
    annotators: tuple[AnnotatorScore, ...]


def measure_agreement(annotations: Annotations, *, strict: bool = False) -> dict[str, Agreement]:
    """Measure each of the levels `word`, `sentence` and `document` at which anyone marks opinions.

    The gold standard takes the majority's class, or with `strict` only a unanimous one.
    """
    names, documents = aligned(annotations)
    return {
        level: _agreement(names, [item.votes for found in items for item in found], strict)
        for level, items in items_by_level(documents).items()
    }


def _agreement(names: list[str], items: list[_Votes], strict: bool) -> Agreement:
    from nltk.metrics.agreement import AnnotationTask  # NLTK takes a second to import.

    task = AnnotationTask(
        (name, number, vote)
        for number, votes in enumerate(items)
        for name, vote in zip(names, votes, strict=True)
    )
    pairs = []
    for (a, first), (b, second) in combinations(enumerate(names), 2):
        # With one class in use, chance agreement is total and a kappa is 0/0.
        varied = len({votes[index] for votes in items for index in (a, b)}) > 1
        share = fmean(votes[a] == votes[b] for votes in items)
        kappa = task.kappa_pairwise(first, second) if varied else None
        pairs.append(PairAgreement(first, second, share, kappa))
    kappas = [pair.cohen_kappa for pair in pairs if pair.cohen_kappa is not None]
    kept = [(votes, gold) for votes in items if (gold := majority(votes, strict=strict))]
    counts = Counter(gold for _, gold in kept)
    return Agreement(
        items=len(items),
        pairs=tuple(pairs),
        mean_pairwise=fmean(pair.share for pair in pairs),
        all_agree=fmean(len(set(votes)) == 1 for votes in items),
        cohen_kappa=fmean(kappas) if kappas else None,
        # Fleiss's kappa (1971) is NLTK's `pi`. Its `multi_kappa` is Davies and Fleiss's (1982).
        fleiss_kappa=task.pi() if kappas else None,
        krippendorff_alpha=task.alpha() if kappas else None,
        classes={name: counts[name] for name in CLASS_OF_POLARITY.values()},
        dropped=len(items) - len(kept),
        annotators=tuple(
            _score(name, [(votes[number], gold) for votes, gold in kept])
            for number, name in enumerate(names)
        ),
    )


def _score(name: str, answers: list[tuple[str, str]]) -> AnnotatorScore:
    marked = sum(vote != NO_OPINION for vote, _ in answers)
    wanted = sum(gold != NO_OPINION for _, gold in answers)
    right = sum(vote == gold != NO_OPINION for vote, gold in answers)
    return AnnotatorScore(
        name,
        precision=right / marked if marked else None,
        recall=right / wanted if wanted else None,
        f_measure=2 * right / (marked + wanted) if marked + wanted else None,
    )
