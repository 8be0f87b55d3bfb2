"""Telling the scale of a column of ratings."""

import re

from opinionkit_corpora.errors import UnsettledError, excerpt
from opinionkit_corpora.records import Polarity
from opinionkit_corpora.source import Source
from opinionkit_corpora.tables import names
from opinionkit_corpora.tables.profile import Profile
from opinionkit_corpora.values.ratings import RECOMMENDATION, STARS, RawRating

_SCALE_IN_NAME = re.compile(r"\b([01]) ?(?:-|–|to) ?(\d{1,3})\b|(?:out of|/) ?(\d{1,3})\b")
_ENOUGH_TO_REACH_THE_TOP = 20


def signed_labels(column: str, profile: Profile, *, labels: bool) -> dict[float, Polarity] | None:
    """Return what the numbers mean if they are 0/1 or -1/0/1 labels rather than ratings."""
    seen = {rating.value for rating in profile.ratings}
    is_rating = names.counts_stars(column) or any(rating.best for rating in profile.ratings)
    if is_rating or not seen <= {-1, 0, 1} or (seen == {1} and not labels):
        return None
    zero = Polarity.OTHER if -1 in seen else Polarity.NEGATIVE
    return {-1: Polarity.NEGATIVE, 0: zero, 1: Polarity.POSITIVE}


def scale_of(source: Source, column: str, profile: Profile, *, labels: bool) -> tuple[float, float]:
    """Return the worst and the best rating, as the name or the values show them."""
    ratings = _without_unrated(profile.ratings)
    low, high = min(it.value for it in ratings), max(it.value for it in ratings)
    if named := _SCALE_IN_NAME.search(column):
        best = float(named[2] or named[3])
        worst = float(named[1] or (1 if best == 5 else min(low, 1) // 1))
        if best > worst:
            return worst, best
    is_recommendation = high > 5 or "nps" in names.words(column)
    if names.match(column, "recommendation") and is_recommendation and low >= 0 and high <= 10:
        return RECOMMENDATION
    odd = [line for rating, line in ratings.items() if not rating.fits_stars]
    bests = {rating.best for rating in ratings}
    # Labels 1 and 2, or 1 to 3, are classes as often as they are stars.
    if not odd and (high == 5 or not labels):
        if high <= 4 and 5 not in bests and profile.fit_stars[True] >= _ENOUGH_TO_REACH_THE_TOP:
            advice = "They are read as stars from 1 to 5; for another scale, give --scale."
            source.warn(None, f"the ratings in {excerpt(column)} stop at {high:g}. {advice}")
        return STARS
    if len(bests) == 1 and (stated := bests.pop()) and stated > 0:
        return (0.0 if low < 1 or stated == 100 or stated <= 1 else 1.0), stated
    fitting, strays = profile.fit_stars[True], profile.fit_stars[False]
    are_slips = high >= 5 and fitting >= 2 and strays <= max(1, fitting / 20)
    if are_slips and source.options.skip_bad:
        return STARS
    if (low, high) in ((0, 10), (0, 100)) and any(high / 2 < it.value < high for it in ratings):
        return low, high
    top = next((end for end in (5, 10, 100) if 4 < high <= end), high)
    advice = f"Give the worst and the best rating, as in --scale {min(low, 1):g}-{top:g}."
    if low in (0, -1) and high <= 5:
        advice = f"If {low:g} means not rated, give --scale 1-5. Otherwise, g{advice[1:]}"
    elif top == 10 and low >= 1 and not are_slips:
        advice += ' For "would you recommend us?", it is usually 0-10.'
    elif are_slips:
        advice += " If this rating is a slip, correct it or give --skip-bad."
    raise UnsettledError(
        min(odd or ratings.values()),
        f"the ratings in {excerpt(column)} run from {low:g} to {high:g}, so their scale is "
        f"unclear. {advice}",
    )


def _without_unrated(ratings: dict[RawRating, int]) -> dict[RawRating, int]:
    """Leave out `0/5`, and a -1 that lies apart from the rest. A bare 0 could be a rating."""
    values = {rating.value for rating in ratings}
    is_apart = min(values) == -1 and max(values) > 2
    rated = {
        rating: line
        for rating, line in ratings.items()
        if rating != RawRating(0, 5) and not (is_apart and rating.value == -1)
    }
    return rated or {RawRating(1, 5): min(ratings.values())}
