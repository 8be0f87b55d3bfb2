"""The interface of a reader, and the readers that are installed."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from importlib.metadata import EntryPoint
from typing import TYPE_CHECKING, Any, ClassVar

from opinionkit_corpora.discovery import InstalledPlugin, installed_plugins
from opinionkit_corpora.errors import CorpusError, suggestion
from opinionkit_corpora.records import Record
from opinionkit_corpora.source import Source

if TYPE_CHECKING:
    from pydantic import BaseModel

_BUNDLED = "opinionkit_corpora.readers"


class Reader(ABC):
    """Turns one file into records.

    Register a subclass in the `opinionkit` entry-point group.
    """

    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]] = ()
    """File name endings, such as `.csv`, that fall to this reader if none knows the content."""
    Options: ClassVar["type[BaseModel] | None"] = None
    """A pydantic model, filled from `reader_options` and kept as `self.options`."""

    def __init__(self, options: Any = None) -> None:
        self.options: Any = self.Options() if options is None and self.Options else options

    @classmethod
    def recognises(cls, source: Source) -> bool:
        """Say whether `source.head` is unmistakably in this format."""
        return False

    @abstractmethod
    def read(self, source: Source) -> Iterator[Record]:
        """Yield the file's records, and hand each faulty one to `source.reject`."""


def installed_readers() -> dict[str, type[Reader]]:
    """Return the readers by name, in the order in which they are offered a file."""
    readers: dict[str, type[Reader]] = {}
    for found in _plugins():
        if isinstance(found.plugin, type) and issubclass(found.plugin, Reader):
            readers.setdefault(found.name, found.plugin)
    return readers


def named_reader(name: str) -> type[Reader]:
    """Return the reader called `name`."""
    readers = installed_readers()
    if reader := readers.get(name) or readers.get(name.lower()):
        return reader
    for found in _plugins():
        if found.name == name and found.error:
            raise CorpusError(f"The plugin {name!r} of {found.package} is broken: {found.error}")
    raise CorpusError(f"Unknown format {name!r}. {suggestion(name, readers)}")


def recognised_reader(source: Source) -> type[Reader] | None:
    """Choose by content first and by suffix second, except that a third party's suffix wins."""
    readers = list(installed_readers().values())
    by_suffix = [reader for reader in readers if source.suffix in reader.suffixes]
    if by_suffix and not by_suffix[0].__module__.startswith(_BUNDLED):
        return by_suffix[0]
    by_content = (reader for reader in by_suffix + readers if _recognises(reader, source))
    return next(by_content, by_suffix[0] if by_suffix else None)


def _recognises(reader: type[Reader], source: Source) -> bool:
    try:
        return reader.recognises(source)
    except CorpusError:
        raise
    except Exception as error:  # One faulty plugin must not stop every other format.
        source.warn(None, f"the {reader.__name__} plugin failed to look at it ({error!r}).")
        return False


@cache
def _plugins() -> list[InstalledPlugin]:
    def wanted(entry: EntryPoint) -> bool:
        # The distribution's other entry points are experts, which would import the core.
        return entry.module == _BUNDLED or not entry.module.startswith("opinionkit_plugins.")

    return sorted(installed_plugins(wanted), key=lambda found: found.package == "opinionkit")
