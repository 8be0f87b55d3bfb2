"""The pretrained model that training starts from, with emoji added to its words."""

import unicodedata
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

_EMOJI_BLOCKS = (
    (0x2600, 0x27C0),
    (0x2B50, 0x2B51),
    (0x1F440, 0x1F4B0),
    (0x1F525, 0x1F526),
    (0x1F600, 0x1F650),
    (0x1F910, 0x1F930),
    (0x1F970, 0x1F97B),
)


def pretrained() -> tuple[Any, Any]:
    """MiniLM's body and tokenizer. An emoji starts as the mean of the words in its Unicode name."""
    tokenizer = Tokenizer.from_pretrained(MINILM, REVISION)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # Dropout takes a fifth of the time on a processor, and so few passes do not overfit.
    plain = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    body = AutoModel.from_pretrained(MINILM, revision=REVISION, add_pooling_layer=False, **plain)
    known = tokenizer.get_vocab()
    emoji = [c for block in _EMOJI_BLOCKS for c in map(chr, range(*block)) if c not in known]
    names = tokenizer.encode_batch([*map(unicodedata.name, emoji)], add_special_tokens=False)
    table = body.embeddings.word_embeddings.weight.detach()
    table = torch.cat([table, torch.stack([table[name.ids].mean(0) for name in names])])
    body.embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(table)
    tokenizer.add_tokens(emoji)
    return body, tokenizer
