"""Rating labels (section 4.3)."""

from opinionkit import Floats, Label, Loss


class Rating(Label):
    """A rating observed with Gaussian noise."""

    name = "rating"

    def loss(self, ratings: Floats, observed: Floats, variance: Floats) -> Loss:
        error = ratings - observed
        return Loss(error**2 / (2 * variance), error / variance, 1 / variance)
