"""Turning an exception inside a plugin into a message for its author."""

import linecache
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from opinionkit.base.errors import OpinionKitError, PluginError
from opinionkit.text.sentence import Sentence
from opinionkit_corpora import CorpusError

_CORE = Path(__file__).parents[2]
_QUOTED_LENGTH = 200


class PluginFaultError(PluginError):
    """Found by the core, as opposed to an error that the plugin chose to raise."""


class BadResultError(Exception):
    """A plugin returned what its interface rules out. The message says what to change."""


@contextmanager
def blame(title: str, occasion: str) -> Iterator[None]:
    """Report any exception of the block as the fault of the plugin called `title`."""
    try:
        yield
    except (OpinionKitError, CorpusError):
        raise
    except (Exception, SystemExit) as error:
        raise failure(title, occasion, error) from error


def failure(
    title: str, occasion: str, error: BaseException, sentence: Sentence | None = None
) -> PluginFaultError:
    if sentence is not None:
        occasion = f"{occasion} on the sentence {quote(sentence.text)}".lstrip()
    cause = str(error)
    if not isinstance(error, BadResultError):
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        cause = "\n  ".join(filter(None, (cause, _place(error))))
    return PluginFaultError(f"The {title} failed {occasion}: {cause}")


@contextmanager
def blame_unsendable(experts: Mapping[str, object]) -> Iterator[None]:
    """If the block fails because an expert cannot be sent to the workers, say which."""
    try:
        yield
    except (OpinionKitError, CorpusError):
        raise
    except Exception:
        for name, expert in experts.items():
            check_sendable(f"expert '{name}'", expert)
        raise


def check_sendable(title: str, plugin: object) -> None:
    import cloudpickle

    try:
        cloudpickle.dumps(plugin)
    except Exception as error:
        raise PluginFaultError(
            f"The {title} cannot be sent to worker processes: {error}. Open such a resource in a "
            "function under @functools.cache, or leave it out in __getstate__."
        ) from error


def quote(text: str) -> str:
    return repr(text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "...")


def _place(error: BaseException) -> str:
    """The last line that ran in the plugin's own file, which is the first outside the core."""
    places = [
        (_file_of(frame), number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if _CORE not in Path(frame.f_code.co_filename).parents
        and Path(frame.f_code.co_filename).name not in ("contextlib.py", "<string>")
    ]
    if not places:
        return ""
    file, number = next(place for place in reversed(places) if place[0] == places[0][0])
    linecache.checkcache(file)
    return f"{file}:{number}: {linecache.getline(file, number).strip()}".removesuffix(": ")


def _file_of(frame: FrameType) -> str:
    """cloudpickle drops the file's name from the code that it sends to a worker."""
    name = frame.f_code.co_filename
    return str(frame.f_globals.get("__file__", name)) if name == "<dynamic-code>" else name
