"""Plain descriptions of grammars and results."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TypeVar

from . import _native
from ._errors import UnknownNameError

Value = int | float | str
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Symbol:
    """`attributes` lists each attribute's values, in the order of the symbol's arrays."""

    name: str
    axes: int
    attributes: Mapping[str, tuple[Value, ...]]
    data_model: str | None


@dataclass(frozen=True)
class Part:
    """One array of a symbol. Its grid point i lies at i * step, in the grammar's units."""

    name: str
    shape: tuple[int, ...]
    step: float


@dataclass(frozen=True)
class Summary:
    """How inference went, as in summary.json."""

    converged: bool
    sweeps: int
    residual: float
    log_evidence: float
    wide_numbers: bool
    compile_ms: float
    evidence_ms: float
    inference_ms: float


@dataclass(frozen=True, slots=True)
class Object:
    """As in objects.json. An id is an index into the list. What the symbol lacks is None."""

    id: int
    symbol: str
    x: float | None
    y: float | None
    z: float | None
    attributes: dict[str, Value]
    probability: float
    parent: int | None
    width: float | None
    height: float | None
    score: float | None = None


def find(items: Mapping[str, _Item], name: str, owner: str, kind: str) -> _Item:
    if name not in items:
        raise UnknownNameError(f"{owner} has no {kind} {name!r}; it has {', '.join(items) or 'none'}")
    return items[name]


class Description:
    """What a native grammar holds, and the names for its indices."""

    def __init__(self, grammar: _native.Grammar) -> None:
        name, self.axes, symbols, parameters = grammar.describe()
        self.name = os.fsdecode(name)
        self.parameters = MappingProxyType(parameters)
        self.symbols = [Symbol(name, axes, MappingProxyType(values), model) for name, axes, values, model in symbols]
        self.indices = {symbol.name: index for index, symbol in enumerate(self.symbols)}

    def index(self, symbol: str) -> int:
        return find(self.indices, symbol, "the grammar", "symbol")

    def attributes(self, symbol: int, pose: tuple[int, ...]) -> dict[str, Value]:
        declared = self.symbols[symbol].attributes
        return {name: values[index] for (name, values), index in zip(declared.items(), pose, strict=True)}

    def objects(self, rows: list[_native._Object]) -> list[Object]:
        objects: list[Object] = []
        for index, parent, position, probability, width, height, pose, score in rows:
            symbol = self.symbols[index]
            x, y, z = (position[axis] if axis < symbol.axes else None for axis in range(3))
            objects.append(
                Object(
                    id=len(objects),
                    symbol=symbol.name,
                    x=x,
                    y=y,
                    z=z,
                    attributes=self.attributes(index, pose),
                    probability=probability,
                    parent=parent if parent >= 0 else None,
                    width=width or None,
                    height=height or None,
                    score=None if math.isnan(score) else score,
                )
            )
        return objects
