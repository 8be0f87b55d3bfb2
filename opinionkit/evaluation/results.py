"""An evaluation, as users get it."""

import os

from opinionkit.evaluation.figures import Figures
from opinionkit.evaluation.writing import write_evaluation


class Evaluation(Figures):
    """Get one from `evaluate`. Figures are shares from 0 to 1."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write JSON, Markdown or a table, as the name ends in `.json`, `.md`, `.csv` and so on."""
        write_evaluation(self, path)
