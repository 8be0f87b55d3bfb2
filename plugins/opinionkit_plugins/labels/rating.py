"""Rating labels (section 4.3)."""

import opinionkit
from opinionkit import Floats, Label, Loss


class Rating(Label):
    """A rating observed with Gaussian noise."""

    name = "rating"

    class Options(opinionkit.Options):
        bias: float = 0.0
        """By how much the source tends to lie above the sentence's rating."""

    options: Options

    def loss(self, ratings: Floats, observed: Floats, variance: Floats) -> Loss:
        error = ratings + self.options.bias - observed
        return Loss(error**2 / (2 * variance), error / variance, 1 / variance)
