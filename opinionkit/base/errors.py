"""Errors that a user can mend. Each message gives the cause and the remedy."""

import difflib
from collections.abc import Iterable


class OpinionKitError(Exception):
    """Something in the input, the config or the installation needs the user's attention."""


class ConfigError(OpinionKitError):
    """A config, preset, override or plugin option is wrong."""


class PluginError(OpinionKitError):
    """A plugin is missing, fails to load, or fails at its work."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest known one, and the rest."""
    names = sorted(known)
    if not names:
        return "None are known."
    spellings = {it.lower(): it for it in names}
    nearest = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=0.5)
    guess = f"Did you mean '{spellings[nearest[0]]}'? " if nearest else ""
    return f"{guess}Known: {', '.join(names)}."
