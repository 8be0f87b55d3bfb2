"""Finding pretrained models."""

import logging
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from opinionkit import PluginError

log = logging.getLogger(__name__)

Rows = NDArray[np.float32]

MINILM = "Xenova/all-MiniLM-L6-v2"
NLPTOWN = "nlptown/bert-base-multilingual-uncased-sentiment"
SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
ROBERTA = "FacebookAI/roberta-base"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISIONS = {
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MINILM: "751bff37182d3f1213fa05d7196b954e230abad9",
    NLPTOWN: "8f6f4e3a8f70be4b65d3a4a8762b6d781cda240d",
    SST2: "714eb0fa89d2f80546fda750413ed43d93601a13",
}
"""The presets' models, pinned, so that a change on the Hub changes no result."""


def require_extra(extra: str, modules: Iterable[str]) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise PluginError(
            f"This needs the `{extra}` extra ({', '.join(missing)} not found). "
            f'In a clone of opinionkit, run: pip install ".[{extra}]"'
        )


def model_file(model: str, name: str, may_download: bool) -> Path:
    """A file of a model that is a folder, in the Hugging Face cache, or else on the Hub."""
    if Path(model).is_dir():
        if not (Path(model) / name).is_file():
            raise PluginError(f"The model folder {model} has no {name}.")
        return Path(model) / name
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = REVISIONS.get(model)
    try:
        if isinstance(cached := try_to_load_from_cache(model, name, revision=revision), str):
            return Path(cached)
        if may_download:
            log.warning("Downloading %s of %s into the Hugging Face cache, once.", name, model)
            return Path(hf_hub_download(model, name, revision=revision))
    except Exception as error:
        raise PluginError(
            f"Could not get {name} of the model '{model}' ({str(error).splitlines()[0]}). "
            "Check the name and the network, or give a folder that holds it (docs/presets.md)."
        ) from error
    raise PluginError(
        f"A saved model does not download what it names. If you trust it, run: hf download {model}"
    )
