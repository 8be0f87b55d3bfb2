"""The likelihoods of section 4.3."""

from typing import ClassVar, Literal, NamedTuple

from opinionkit.base.scale import Floats
from opinionkit.plugin.interfaces.plugin import Plugin


class Loss(NamedTuple):
    """A negative log likelihood, with its first and second derivatives in the hidden rating."""

    value: Floats
    gradient: Floats
    curvature: Floats


class Label(Plugin):
    """Ties an observed label to a sentence's hidden rating."""

    observes: ClassVar[Literal["rating", "polarity"]] = "rating"
    """What `observed` holds: ratings, or -1, 0 and +1. The core converts the source to suit."""

    def loss(self, ratings: Floats, observed: Floats, variance: Floats) -> Loss:
        """How badly each rating explains its label. All arrays have one entry for each label.

        Terms that do not depend on the rating may be left out of the value.
        """
        raise NotImplementedError(
            f"{type(self).__name__} needs a loss(self, ratings, observed, variance) method"
        )
