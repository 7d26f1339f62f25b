"""What inference and sampling return."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from . import _native
from ._arrays import Floats
from ._dlpack import GpuArray
from ._engine import Engine
from ._records import Description, Object, Summary


class Result(Mapping[str, Any]):
    """A posterior. `result[symbol]` is a float32 array, or a dict of one for each scale where the step varies.

    The arrays are the caller's own. A result keeps an engine to itself while it lives, so to collect many, keep their
    arrays or `dict(result)`.
    """

    def __init__(self, engine: Engine, symbols: Description, summary: Summary, release: Callable[[], None]) -> None:
        self.summary = summary
        self._engine = engine
        self._symbols = symbols.indices
        self._release = release
        self._arrays: dict[str, Floats | dict[str, Floats]] = {}

    def __del__(self) -> None:
        self._release()

    def __reduce__(self) -> str:
        # A copy would hand the engine back while this result still reads from it.
        raise TypeError("a result cannot be copied or pickled; dict(result) can")

    def __getitem__(self, symbol: str) -> Any:
        if symbol not in self._arrays:
            parts = self._engine.parts(symbol)
            if len(parts) == 1:
                self._arrays[symbol] = self._engine.marginal(symbol)
            else:
                self._arrays[symbol] = {part.name: self._engine.marginal(symbol, part.name) for part in parts}
        return self._arrays[symbol]

    def __contains__(self, symbol: object) -> bool:
        return symbol in self._symbols

    def __iter__(self) -> Iterator[str]:
        return iter(self._symbols)

    def __len__(self) -> int:
        return len(self._symbols)

    def __repr__(self) -> str:
        state = "converged" if self.summary.converged else "not converged"
        return f"<sg.Result of {', '.join(self)} for {self._engine.shape}, {state} in {self.summary.sweeps} sweeps>"

    def on_gpu(self, symbol: str, part: str | None = None) -> GpuArray:
        """A symbol's probabilities in the GPU's memory, after inference with `device="cuda"`."""
        return self._engine.on_gpu(symbol, part)

    def at_least_one(self, symbol: str) -> Floats:
        """The probability that any of the symbol's poses is on, as [z, y, x] on its finest grid."""
        return self._engine.at_least_one(symbol)

    def ask(self, region: str) -> float:
        """The probability of at least one brick in a region, such as "NOSE(18..22, 30..34)"."""
        return self._engine.ask(region)

    def objects(self, min_probability: float | None = None) -> list[Object]:
        """The parse, most probable first."""
        return self._engine.objects(min_probability)


class Sample:
    """A scene drawn from a grammar."""

    def __init__(self, native: _native.Sample, description: Description) -> None:
        self._native = native
        self._description = description
        self._lock = threading.Lock()

    @cached_property
    def objects(self) -> list[Object]:
        """Every brick that is on."""
        return self._description.objects(self._native.objects())

    @cached_property
    def image(self) -> Floats:
        """What the data models make of the scene, with a channel axis in front if there are several."""
        with self._lock:
            return self._native.image()
