"""Reading the name or code of a language."""

import re
from functools import cache, lru_cache

from opinionkit_corpora.values.folding import folded

_QUALIFIER = re.compile(r"\s*[-_(,（].*")
_SAME = {"nb": "no", "nn": "no", "fil": "tl"}
_NAMED_IN = "en de fr es it pt nl sv da nb fi pl cs hu ro ru uk el tr id vi th ar he hi zh ja ko"


@lru_cache(maxsize=1024)
def parse_language(cell: str) -> str | None:
    """Return the ISO 639-1 code for the likes of `pt-BR`, `fra`, `German` and `Deutsch`."""
    if not cell:
        return None
    from babel import localedata
    from babel.core import get_global

    word = _QUALIFIER.sub("", folded(cell[:100]))
    code = _QUALIFIER.sub("", str(get_global("language_aliases").get(word, word)))
    if not (len(code) <= 3 and code.isalpha() and localedata.exists(code)):
        code = next(filter(None, (_codes(it).get(word) for it in _NAMED_IN.split())), "")
    code = _SAME.get(code, code)
    return code if len(code) == 2 else None


@cache
def _codes(language: str) -> dict[str, str]:
    """The codes of languages, by what one language calls them."""
    from babel import Locale

    return {folded(name): code[:3].strip("_") for code, name in Locale(language).languages.items()}
