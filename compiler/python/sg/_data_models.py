"""Data models written in Python."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, numbers
from ._errors import ArgumentError
from ._records import Description, Value

DataModel = Callable[..., ArrayLike]
_Lists = dict[str, NDArray[np.float64]]


@dataclass(frozen=True)
class Scoring:
    """What a data model is asked: to score one symbol's bricks, at one value of each attribute."""

    image: Floats  # [channel, z, y, x], as far as the grammar has those axes.
    spacing: tuple[float, ...]
    symbol: str
    attributes: dict[str, Value]
    tables: _Lists  # The weights after `from`.
    shape: tuple[int, ...]  # Of the log likelihood ratios to return.
    step: float  # Grid point i lies at i * step.


def add_data_model(grammar: _native.Grammar, name: str, model: DataModel) -> None:
    """The parameters after the first are those that `observe` may give."""
    description = Description(grammar)
    parameters = [
        parameter.name
        for parameter in list(inspect.signature(model).parameters.values())[1:]
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    ]

    def score(
        image: Floats,
        spacing: tuple[float, ...],
        index: int,
        pose: tuple[int, ...],
        arguments: _Lists,
        tables: _Lists,
        grid: tuple[int, ...],
        step: float,
    ) -> Floats:
        symbol = description.symbols[index]
        scoring = Scoring(
            image=image.reshape(image.shape[:1] + image.shape[image.ndim - description.axes :]),
            spacing=spacing[: description.axes][::-1],
            symbol=symbol.name,
            attributes=description.attributes(index, pose),
            tables=tables,
            shape=grid[: symbol.axes][::-1],
            step=step,
        )
        given = {key: v.item() if v.size == 1 else tuple(v.tolist()) for key, v in arguments.items() if v.size}
        scores = numbers(model(scoring, **given), f"the result of the data model `{name}`")
        if scores.shape != scoring.shape:
            raise ArgumentError(
                f"the data model `{name}` returned the shape {scores.shape}, but {symbol.name} needs {scoring.shape}"
            )
        # Only a true infinity may force a brick, and not a large number that float32 cannot hold.
        if scores.dtype == np.float64:
            largest = np.finfo(np.float32).max
            scores = np.where(np.isinf(scores), scores, scores.clip(-largest, largest))
        return np.ascontiguousarray(scores, np.float32)

    grammar.add_data_model(name, parameters, score)
