"""Networks that have learned to read from labelled sentences. See their model card in `data/`."""

from opinionkit_plugins.experts.encoder.expert import Encoder

__all__ = ["Encoder"]
