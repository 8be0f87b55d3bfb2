"""Sentence-level opinion mining. `__init__.pyi` lists the public names."""


def __getattr__(name: str) -> object:
    """Import on first use, so that the command can be stopped quietly from its first moment."""
    import lazy_loader

    find, _, names = lazy_loader.attach_stub(__name__, __file__)
    globals().update(__getattr__=find, __all__=names)
    return names if name == "__all__" else find(name)


def __dir__() -> object:
    return __getattr__("__all__")
