"""Readers and writers for opinion corpora. `__init__.pyi` lists the public names."""

import lazy_loader

# Imported on first use: pydantic and lxml would double the time that it takes to start.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
