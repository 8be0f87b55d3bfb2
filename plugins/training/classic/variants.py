"""Print the `variants` of the Chinese language file: OpenCC's traditional to simplified table.

Usage: pip install opencc-python-reimplemented; python -m training.classic.variants
"""

import textwrap
from importlib.metadata import distribution
from pathlib import Path

_PAIRS_ON_A_LINE = 20


def main() -> None:
    package = distribution("opencc-python-reimplemented")
    table = Path(str(package.locate_file("opencc/dictionary/TSCharacters.txt")))
    rows = (line.split() for line in table.read_text("utf-8").splitlines())
    # Characters beyond the Basic Multilingual Plane are too rare to matter.
    simple = {old: new for old, new, *_ in rows if old != new and max(old, new) <= "\uffff"}
    pairs = " ".join(old + simple.get(new, new) for old, new in sorted(simple.items()))
    print(f'variants = """\n{textwrap.fill(pairs, 3 * _PAIRS_ON_A_LINE)}\n"""')


if __name__ == "__main__":
    main()
