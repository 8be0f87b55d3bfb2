"""Columns as compressed text that a page can hold. assets/data/unpack.js undoes it."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Block: TypeAlias = Mapping[str, NDArray[Any] | list[str]]
"""Columns of whole numbers or of strings, by name."""


def packed(block: Block) -> str:
    """A line of JSON with the strings, and then the numbers.

    All the low bytes of a column come before its high ones, since like compresses well with like.
    """
    listed: dict[str, object] = {}
    planes = []
    for name, column in block.items():
        if isinstance(column, list):
            listed[name] = column
            continue
        numbers = column.astype("<i4")
        low = int(numbers.min(initial=0))
        numbers -= low
        width = (int(numbers.max(initial=0)).bit_length() + 7) // 8
        listed[name] = {"low": low, "width": width, "length": len(numbers)}
        planes.append(numbers.view(np.uint8).reshape(-1, 4).T[:width].tobytes())
    line = json.dumps(listed, ensure_ascii=False, separators=(",", ":")).encode()
    return base64.b64encode(zlib.compress(b"".join([line, b"\n", *planes]))).decode()
