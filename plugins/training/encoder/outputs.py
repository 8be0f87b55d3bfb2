"""The layers that turn any network's token states into what the `encoder` expert reads."""

from typing import Any

import torch

from opinionkit_plugins.experts.encoder.layout import SENTENCE_WIDTH, TOKEN_WIDTH


class Reader(torch.nn.Module):
    """A body that gives a state for each token, and the two output layers on it."""

    def __init__(self, body: Any, width: int) -> None:
        super().__init__()
        self.body = body
        self.sentence = torch.nn.Linear(width, SENTENCE_WIDTH)
        self.tokens = torch.nn.Linear(width, TOKEN_WIDTH)

    def forward(self, ids: Any, mask: Any) -> tuple[Any, Any]:
        mean, states = self.states(ids, mask)
        return self.sentence(mean), self.tokens(states)

    def states(self, ids: Any, mask: Any) -> tuple[Any, Any]:
        """The mean for each sentence, and those of its tokens."""
        states = self.body(ids, mask)[0]
        return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True), states
