"""One spelling for the words that people type in many ways."""

import re
import unicodedata

_ACCENT = re.compile("[\u0300-\u036f]")
_LOOK_ALIKES = str.maketrans("ı−⁄’", "i-/'")


def folded(text: str) -> str:
    """Drop case, accents, wide forms and repeated spaces."""
    if not text.isascii():
        bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", bare).translate(_LOOK_ALIKES)
    return " ".join(text.casefold().split())
