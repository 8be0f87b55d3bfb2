"""Finding plugins, wherever they are, and making them ready to use."""

from opinionkit.registry.assembly import KINDS, Plugins, Registry, TableError

__all__ = ["KINDS", "Plugins", "Registry", "TableError"]
