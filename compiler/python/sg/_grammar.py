"""A grammar that is ready to run."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from . import _native
from ._arrays import Array, Shape, Spacing, image_of, positions_of, size_of
from ._checks import settings_of, whole
from ._data_models import DataModel, add_data_model
from ._engine import Device, Engine, Evidence, Progress, Request, infer_together, is_gpu
from ._errors import ArgumentError
from ._pool import EnginePool
from ._records import Description, Symbol
from ._results import Result, Sample

# A batch, and the results of the last that are still in use.
_MOST_IDLE_IN_BATCHES = 10


class _Job(NamedTuple):
    engine: Engine
    request: Request
    release: Callable[[], None]


class Grammar:
    """From `sg.load` or `sg.compile`. It never changes, so threads may share it."""

    def __init__(self, native: _native.Grammar, data_models: Mapping[str, DataModel] | None = None) -> None:
        self._native = native
        self._data_models = dict(data_models or {})
        for name, model in self._data_models.items():
            add_data_model(native, name, model)
        self._description = Description(native)
        self._pool = EnginePool()

    def __repr__(self) -> str:
        return f"<sg.Grammar {self.name}: {', '.join(self.symbols)}>"

    @property
    def name(self) -> str:
        return self._description.name

    @property
    def axes(self) -> int:
        """How many position axes an image has."""
        return self._description.axes

    @property
    def symbols(self) -> Mapping[str, Symbol]:
        return MappingProxyType({symbol.name: symbol for symbol in self._description.symbols})

    @property
    def parameters(self) -> Mapping[str, float]:
        """Every `const` and `param`."""
        return self._description.parameters

    def with_parameters(self, /, **settings: float) -> Grammar:
        """A grammar with other values for some `const`s and `param`s."""
        native = self._native.copy()
        native.set(settings_of(settings))
        return Grammar(native, self._data_models)

    def with_data_models(self, /, **models: DataModel) -> Grammar:
        """A grammar whose `observe` may name these functions, each called as `model(scoring, **arguments)`."""
        return Grammar(self._native.copy(), self._data_models | models)

    def engine(
        self, shape: Shape, *, spacing: Spacing = 1, threads: int = 0, memory: float = 0, device: Device = "cpu"
    ) -> Engine:
        """An engine for images of one shape. By default it may use every core and most of the memory."""
        return Engine(self._native, shape, spacing, threads, memory, device)

    def infer(
        self,
        image: Array | None = None,
        *,
        shape: Shape | None = None,
        evidence: Evidence | None = None,
        given: str | Iterable[str] = (),
        channel_axis: int | None = None,
        colour: bool = False,
        spacing: Spacing = 1,
        tolerance: float = _native.default_tolerance,
        max_sweeps: int = _native.default_max_sweeps,
        progress: Progress | None = None,
        threads: int = 0,
        memory: float = 0,
        device: Device = "cpu",
    ) -> Result:
        """Finds the probability of every brick.

        image: [z, y, x] as far as the grammar has those axes, with any channels at `channel_axis` (default: first).
        shape: stands in for an image, and then no data model runs.
        evidence: log likelihood ratios by symbol, shaped like its result or as [z, y, x] for "at least one pose".
        given: conditions such as "EYE(15, 29, s = 80)" or "!INK(3, 4)".
        colour: the channels are red, green and blue, and a model without `channel` reads the brightness.
        spacing: a sample's size in the grammar's units, for all axes or in the order of the shape.
        progress: called between sweeps; returning False cancels.
        memory: a limit in bytes.
        """
        request = Request(image, evidence, given, channel_axis, colour, tolerance, max_sweeps, False, progress)
        return self._run([self._job(self._pool, request, shape, spacing, threads, memory, device)])[0]

    def infer_many(
        self,
        images: Iterable[Array],
        *,
        given: str | Iterable[str] = (),
        channel_axis: int | None = None,
        colour: bool = False,
        spacing: Spacing = 1,
        tolerance: float = _native.default_tolerance,
        max_sweeps: int = _native.default_max_sweeps,
        threads: int = 0,
        memory: float = 0,
        device: Device = "cpu",
    ) -> Iterator[Result]:
        """Yields what `infer` gives for each image. On a GPU small ones run in batches, so it reads a few ahead."""
        pool = EnginePool(_MOST_IDLE_IN_BATCHES)
        givens = [given] if isinstance(given, str) else list(given)
        batch: list[_Job] = []
        for image in images:
            request = Request(image, None, givens, channel_axis, colour, tolerance, max_sweeps, False, None)
            batch.append(self._job(pool, request, None, spacing, threads, memory, device))
            if len(batch) >= min(job.engine._native.batch_size() for job in batch):
                yield from self._run(batch)
                batch = []
        yield from self._run(batch)

    def _job(
        self,
        pool: EnginePool,
        request: Request,
        shape: Shape | None,
        spacing: Spacing,
        threads: int,
        memory: float,
        device: Device,
    ) -> _Job:
        if request.image is not None:
            image = image_of(request.image, self.axes, request.channel_axis, is_gpu(device))
            request = request._replace(image=image, channel_axis=0 if image.ndim > self.axes else None)
            shape = positions_of(image, self.axes) if shape is None else shape
        elif shape is None and self.axes > 0:
            raise ArgumentError("give an image, or a shape to stand in for one")
        lengths = () if shape is None else shape
        key = (size_of(lengths, spacing, self.axes), threads, memory, device)
        engine = pool.take(key, partial(Engine, self._native, lengths, spacing, threads, memory, device))
        return _Job(engine, request, partial(pool.give_back, key, engine))

    def _run(self, jobs: list[_Job]) -> list[Result]:
        summaries = infer_together([(job.engine, job.request) for job in jobs])
        for summary in summaries:
            if not summary.converged:
                warnings.warn(f"inference did not converge in {summary.sweeps} sweeps", RuntimeWarning, stacklevel=3)
        return [
            Result(job.engine, self._description, summary, job.release)
            for job, summary in zip(jobs, summaries, strict=True)
        ]

    def sample(self, shape: Shape = (), *, seed: int = 0, spacing: Spacing = 1) -> Sample:
        """Draws a scene. A seed gives the same one as `sgc sample` does."""
        seed = whole(seed, "the seed", most=2**64 - 1)
        return Sample(self._native.sample(size_of(shape, spacing, self.axes), seed), self._description)
