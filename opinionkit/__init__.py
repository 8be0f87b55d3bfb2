"""Sentence-level opinion mining. `__init__.pyi` lists the public names."""

import lazy_loader

# Imported on first use, so that the command line starts without NumPy, SciPy or pydantic.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
