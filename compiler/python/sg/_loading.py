"""From files and text to grammars."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

from . import _native
from ._errors import ArgumentError
from ._grammar import Grammar

_GRAMMARS_KEPT = 4
_Path = str | os.PathLike[str]


def _contents(paths: list[bytes]) -> list[bytes | None]:
    """Time stamps are too coarse to tell a file that a script has just written again."""
    contents: list[bytes | None] = []
    for path in paths:
        try:
            contents.append(Path(os.fsdecode(path)).read_bytes())
        except OSError:
            contents.append(None)
    return contents


class _Source:
    """A grammar on disk, read again when it, an import or its weights have changed."""

    def __init__(self, name: bytes) -> None:
        self._name = name
        self._loaded: tuple[Grammar, list[bytes], list[bytes | None]] | None = None

    def grammar(self) -> Grammar:
        if self._loaded is not None:
            grammar, paths, contents = self._loaded
            if _contents(paths) == contents:
                return grammar
        native = _native.load(self._name)
        paths = list(dict.fromkeys(native.files()))
        grammar = Grammar(native)
        self._loaded = grammar, paths, _contents(paths)
        return grammar


_source = lru_cache(maxsize=_GRAMMARS_KEPT)(_Source)


def _absolute(name: bytes) -> bytes:
    """Weights are read again when parameters change, perhaps after a chdir."""
    if b"\0" in name:
        raise ArgumentError("a file's name cannot hold a null character")
    return os.path.join(os.getcwdb(), name)


def load(grammar: _Path) -> Grammar:
    """Reads a .sg file, or a standard grammar such as "std.curves".

    The last few grammars are remembered with their kernels and buffers for as long as their files stay the same.
    """
    name = os.fsencode(grammar)
    return _source(name if _native.is_standard_name(name) else _absolute(name)).grammar()


def compile(text: str, name: _Path = "input.sg") -> Grammar:
    """Compiles source text. Diagnostics show `name`, and imports and weights are relative to its folder."""
    path = os.fsencode(name)
    return Grammar(_native.from_text(text.encode(errors="surrogateescape"), _absolute(path)))


def clear_cache() -> None:
    """Forgets the grammars that `load` remembers. Their buffers are freed unless something else uses them."""
    _source.cache_clear()
