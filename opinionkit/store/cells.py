"""Values as the text that the tables hold, and that filters compare."""

import json
import re
import unicodedata

_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


def encodable(text: str) -> str:
    """Half an emoji has no place in UTF-8. Offsets stay as they were."""
    return _HALF_CHARACTER.sub("\ufffd", text)


def cell_text(value: object) -> str:
    """Empty where there is no value. A whole number is the same whichever type it came in."""
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return unicodedata.normalize("NFC", encodable(str(value))).strip()
