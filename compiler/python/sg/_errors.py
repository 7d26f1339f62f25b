"""The library's errors as exceptions."""

import os
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """One error in a grammar."""

    id: str
    message: str
    fix: str
    file: str
    line: int


class Error(Exception):
    """The base of sg's exceptions."""


class ArgumentError(Error, ValueError):
    """A wrong shape, an unknown name, an unreadable file, or work past the memory limit."""


class UnknownNameError(ArgumentError, KeyError):
    """As a KeyError, it lets results behave as mappings."""

    __str__ = Exception.__str__


class GrammarError(Error):
    """A grammar that cannot run. Its text is what `sgc check` prints."""

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems)


class ImpossibleEvidenceError(Error):
    """No scene explains the evidence and the givens."""


class CancelledError(Error):
    """A progress callback returned False."""


_BAD_GRAMMAR = 2
_BY_CODE = {1: ArgumentError, 4: ImpossibleEvidenceError, 5: CancelledError, 6: MemoryError}


def _text(data: bytes) -> str:
    return data.decode(errors="replace").rstrip()


def from_native(code: int, message: bytes, problems: list[tuple[str, bytes, bytes, bytes, int]]) -> Exception:
    """The exception for an sg_code."""
    if code != _BAD_GRAMMAR:
        return _BY_CODE.get(code, Error)(_text(message))
    return GrammarError(
        _text(message),
        [Problem(kind, _text(what), _text(fix), os.fsdecode(file), line) for kind, what, fix, file, line in problems],
    )
