"""Inference on one image size."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, Floats, Readable, Shape, Spacing, image_of, readable, shape_of, size_of
from ._checks import memory_of, number, pose_of, settings_of, whole
from ._dlpack import GpuArray, SupportsDLPack, borrow
from ._errors import ArgumentError, Error
from ._records import Description, Object, Part, Summary, find

Device = Literal["cpu", "cuda"]
Evidence = Mapping[str, Array | Mapping[str, Array]]
Output = NDArray[Any] | SupportsDLPack
Progress = Callable[[Summary], bool | None]


def go_on(answer: bool | None) -> bool:
    """A callback that returns nothing has not cancelled."""
    return answer is None or bool(answer)


def is_gpu(device: Device) -> bool:
    if device not in ("cpu", "cuda"):
        raise ArgumentError(f"the device must be 'cpu' or 'cuda', not {device!r}")
    return device == "cuda"


class Request(NamedTuple):
    """The arguments of `Engine.infer`."""

    image: Array | None
    evidence: Evidence | None
    given: str | Iterable[str]
    channel_axis: int | None
    colour: bool
    tolerance: float
    max_sweeps: int
    warm_start: bool
    progress: Progress | None


def infer_together(jobs: Sequence[tuple[Engine, Request]]) -> list[Summary]:
    with ExitStack() as turns:
        for engine, _ in jobs:
            turns.enter_context(engine._turn())
        rows = _native.infer([(engine._native, engine._prepare(request)) for engine, request in jobs])
        for engine, _ in jobs:
            engine._has_result = True
    return [Summary(*row) for row in rows]


class Engine:
    """Buffers for one image size, which every inference reuses. `Grammar.engine` makes one.

    The methods after `infer` describe the last inference. Calls from several threads take turns.
    """

    def __init__(
        self, grammar: _native.Grammar, shape: Shape, spacing: Spacing, threads: int, memory: float, device: Device
    ) -> None:
        self._gpu = is_gpu(device)
        self._description = Description(grammar)
        self.shape = shape_of(shape, self._description.axes)
        size = size_of(self.shape, spacing, self._description.axes)
        self._native = _native.Engine(grammar, size, whole(threads, "threads"), memory_of(memory), self._gpu)
        self._parts = [
            [Part(name, tuple(lengths), step) for name, lengths, step in self._native.parts(symbol)]
            for symbol in range(len(self._description.symbols))
        ]
        self._evidence: dict[tuple[int, int], Readable] = {}  # The library points into these.
        self._givens: list[str] = []
        self._lock = threading.RLock()
        self._busy = False
        self._has_result = False

    @property
    def parameters(self) -> Mapping[str, float]:
        """Every `const` and `param`, as this engine has them."""
        return self._description.parameters

    def set(self, /, **settings: float) -> None:
        """Changes numbers for this engine alone, keeping the messages for a warm start."""
        with self._turn():
            self._native.set(settings_of(settings))
            self._has_result = False
            self._description = Description(self._native.grammar())

    def parts(self, symbol: str) -> list[Part]:
        """The symbol's arrays: one, or one for each scale where the step varies."""
        return self._parts[self._description.index(symbol)][1:]

    def infer(
        self,
        image: Array | None = None,
        *,
        evidence: Evidence | None = None,
        given: str | Iterable[str] = (),
        channel_axis: int | None = None,
        colour: bool = False,
        tolerance: float = _native.default_tolerance,
        max_sweeps: int = _native.default_max_sweeps,
        warm_start: bool = False,
        progress: Progress | None = None,
    ) -> Summary:
        """As `Grammar.infer`. With `warm_start` it begins from the last run's messages."""
        request = Request(image, evidence, given, channel_axis, colour, tolerance, max_sweeps, warm_start, progress)
        return infer_together([(self, request)])[0]

    def marginal(self, symbol: str, part: str | None = None, *, out: Output | None = None) -> Floats:
        """The probability of each brick, as [attributes..., z, y, x]. `out` may be float32 or float64."""
        return self._read(symbol, self._chosen_part(symbol, part), out)

    def on_gpu(self, symbol: str, part: str | None = None) -> GpuArray:
        """The same in the GPU's memory, for an engine with `device="cuda"`."""
        if not self._gpu:
            raise ArgumentError("only inference with device='cuda' has results on a GPU")
        index, chosen = self._description.index(symbol), self._chosen_part(symbol, part)
        with self._turn(needs_result=True):
            return GpuArray(self._native.marginal_on_gpu(index, chosen))

    def at_least_one(self, symbol: str, *, out: Output | None = None) -> Floats:
        """The probability that any of the symbol's poses is on, as [z, y, x] on its finest grid."""
        return self._read(symbol, _native.positions, out)

    def ask(self, region: str) -> float:
        """The probability of at least one brick in a region, such as "NOSE(18..22, 30..34)"."""
        with self._turn(needs_result=True):
            return self._native.ask(pose_of(region))

    def objects(self, min_probability: float | None = None) -> list[Object]:
        """The parse, most probable first."""
        if min_probability is not None and not 0 <= min_probability <= 1:
            raise ArgumentError(f"min_probability must be from 0 to 1, not {min_probability}")
        with self._turn(needs_result=True):
            rows = self._native.objects(-1 if min_probability is None else min_probability)
        return self._description.objects(rows)

    @contextmanager
    def _turn(self, needs_result: bool = False) -> Iterator[None]:
        with self._lock:
            if self._busy:
                raise Error("an engine cannot be used from within its own inference")
            if needs_result and not self._has_result:
                raise Error("the engine has no result: call infer() first")
            try:
                self._busy = True
                yield
            finally:
                self._busy = False

    def _part_index(self, symbol: str, name: str) -> int:
        return find({part.name: i for i, part in enumerate(self.parts(symbol)) if part.name}, name, symbol, "part")

    def _chosen_part(self, symbol: str, name: str | None) -> int:
        parts = self.parts(symbol)
        if name is None and len(parts) > 1:
            raise ArgumentError(f"{symbol} has an array for each of {', '.join(p.name for p in parts)}; name one")
        return 0 if name is None else self._part_index(symbol, name)

    def _prepare(self, request: Request) -> _native._Request:
        image, evidence, given, channel_axis, colour, tolerance, max_sweeps, warm_start, progress = request
        pixels = None if image is None else image_of(image, self._description.axes, channel_axis, self._gpu)
        givens = [pose_of(text) for text in ([given] if isinstance(given, str) else given)]
        tolerance, max_sweeps = number(tolerance, "tolerance"), whole(max_sweeps, "max_sweeps", least=1)

        def report(*fields: Any) -> bool:
            return progress is None or go_on(progress(Summary(*fields)))

        self._has_result = False
        self._set_evidence(evidence)
        if givens != self._givens:
            self._native.set_givens(givens)
            self._givens = givens
        return pixels, colour, tolerance, max_sweeps, warm_start, None if progress is None else report

    def _read(self, symbol: str, part: int, out: Output | None) -> Floats:
        index = self._description.index(symbol)
        if out is None:
            out = np.empty(self._parts[index][part + 1].shape, np.float32)
        target: Readable | None = borrow(out) if self._gpu else None
        if isinstance(out, np.ndarray) and out.flags.writeable and out.dtype in (np.float32, np.float64):
            target = out
        if target is None:
            raise ArgumentError("out must be a writeable array of float32 or float64")
        with self._turn(needs_result=True):
            self._native.write_marginal(index, part, target)
        return cast(Floats, out)

    def _set_evidence(self, evidence: Evidence | None) -> None:
        for index in {index for index, _ in self._evidence}:
            self._native.clear_evidence(index)
        self._evidence.clear()
        if evidence is None:
            return
        if not isinstance(evidence, Mapping):
            raise TypeError("the evidence must map symbols to arrays, as in {'INK': log_ratios}")
        for symbol, values in evidence.items():
            if isinstance(values, Mapping):
                for name, array in values.items():
                    self._add_evidence(symbol, self._part_index(symbol, name), array)
            else:
                self._add_evidence(symbol, None, values)

    def _add_evidence(self, symbol: str, part: int | None, values: Array) -> None:
        index = self._description.index(symbol)
        array = readable(values, f"the evidence for {symbol}", self._gpu)
        positions, *parts = self._parts[index]
        if part is None:
            part = 0 if len(parts) == 1 and array.shape == parts[0].shape else _native.positions
        if part == _native.positions and array.shape not in (positions.shape, self.shape[-len(positions.shape) :]):
            whole = str(parts[0].shape) if len(parts) == 1 else "a dict of " + ", ".join(p.name for p in parts)
            wanted = " or ".join(dict.fromkeys([whole, str(positions.shape)]))
            raise ArgumentError(f"the evidence for {symbol} has the shape {array.shape}, but must be {wanted}")
        self._evidence[index, part] = array
        self._native.set_evidence(index, part, array)
