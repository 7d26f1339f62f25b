"""Training a grammar's numbers and data models."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from . import _native
from ._arrays import Array, Shape, Spacing, axis_names, image_of, positions_of, readable, size_of
from ._checks import memory_of, number, whole
from ._engine import Device, go_on, is_gpu
from ._errors import ArgumentError
from ._grammar import Grammar
from ._records import Description, Value, find


@dataclass(frozen=True)
class Label:
    """An object, or a part of one, that is known to be in an image. An omitted attribute may have any value."""

    symbol: str
    x: float | None = None
    y: float | None = None
    z: float | None = None
    _: KW_ONLY
    object: int | None = None  # An object and its parts share this number. None stands alone.
    attributes: Mapping[str, Value] = field(default_factory=dict)
    width: float | None = None
    height: float | None = None


@dataclass(frozen=True, eq=False)
class Example:
    """An image and what is known about it. A mask is not 0 where its symbol is on, and NaN where that is unknown."""

    image: Array | None = None
    _: KW_ONLY
    masks: Mapping[str, Array] = field(default_factory=dict)
    labels: Sequence[Label] = ()
    shape: Shape | None = None  # For labels without an image or a mask.
    spacing: Spacing = 1
    channel_axis: int | None = None
    colour: bool = False


class Iteration(NamedTuple):
    log_evidence: float  # An image's mean, before the change.
    change: float
    sweeps: float
    unsettled: int  # Images whose inference did not converge.
    impossible: int  # Images that no scene explains, which were left out.


class LearnedNumber(NamedTuple):
    name: str
    before: float
    after: float


@dataclass(frozen=True)
class Learned:
    grammar: Grammar  # Ready to run.
    converged: bool
    history: list[Iteration]
    numbers: list[LearnedNumber]
    sources: dict[str, str]  # By file name: the main text, then its imports, with the new numbers.
    weights: str | None  # The text of a weights file, if a data model was trained.


def _label(description: Description, label: Label, objects: dict[object, int]) -> _native._Label:
    index = description.index(label.symbol)
    symbol = description.symbols[index]
    position = [label.x, label.y, label.z]
    if None in position[: symbol.axes]:
        raise ArgumentError(f"a label of {symbol.name} needs a position along {axis_names(symbol.axes)}")
    attributes = dict.fromkeys(symbol.attributes, math.nan)
    for name, value in label.attributes.items():
        values = find(symbol.attributes, name, symbol.name, "attribute")
        if isinstance(values[0], str):
            attributes[name] = find({str(v): i for i, v in enumerate(values)}, str(value), name, "value")
        else:
            attributes[name] = number(value, name)
    group = objects.setdefault(object() if label.object is None else label.object, len(objects))
    return index, group, [p or 0 for p in position], label.width or 0, label.height or 0, list(attributes.values())


def _example(description: Description, example: Example | Array, gpu: bool) -> _native._Example:
    if not isinstance(example, Example):
        example = Example(example)
    axes = description.axes
    image = None if example.image is None else image_of(example.image, axes, example.channel_axis, gpu)
    masks = {
        description.index(name): readable(mask, f"the mask of {name}", gpu) for name, mask in example.masks.items()
    }
    shapes = [example.shape, None if image is None else positions_of(image, axes), *(m.shape for m in masks.values())]
    size = size_of(next((shape for shape in shapes if shape is not None), ()), example.spacing, axes)
    objects: dict[object, int] = {}
    return size, image, example.colour, masks, [_label(description, label, objects) for label in example.labels]


def learn(
    grammar: Grammar,
    examples: Iterable[Example | Array],
    *,
    max_iterations: int = _native.default_max_iterations,
    tolerance: float = _native.default_learning_tolerance,
    sweep_tolerance: float = _native.default_sweep_tolerance,
    max_sweeps: int = _native.default_learning_sweeps,
    complete_labels: bool = False,
    progress: Callable[[str, list[Iteration]], bool | None] | None = None,
    threads: int = 0,
    memory: float = 0,
    device: Device = "cpu",
) -> Learned:
    """Trains the data models and runs EM, as `sgc learn` does. An example may be a bare image.

    complete_labels: the labels list every brick of their symbols; otherwise a part that is not listed is unobserved.
    progress: called often with a status and the iterations so far; returning False cancels.
    """

    def report(status: str, history: list[_native._Iteration]) -> bool:
        return progress is None or go_on(progress(status, [Iteration(*row) for row in history]))

    native, converged, history, changes, sources, weights = _native.learn(
        grammar._native,
        [_example(grammar._description, example, is_gpu(device)) for example in examples],
        whole(max_iterations, "max_iterations"),
        number(tolerance, "tolerance"),
        number(sweep_tolerance, "sweep_tolerance"),
        whole(max_sweeps, "max_sweeps", least=1),
        complete_labels,
        whole(threads, "threads"),
        memory_of(memory),
        is_gpu(device),
        None if progress is None else report,
    )
    return Learned(
        Grammar(native, grammar._data_models),
        converged,
        [Iteration(*row) for row in history],
        [LearnedNumber(*row) for row in changes],
        {os.fsdecode(name): text for name, text in sources},
        weights or None,
    )
