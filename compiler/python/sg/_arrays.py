"""Users' arrays and sizes, in the forms that the library reads."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._checks import LARGEST_INT
from ._dlpack import Borrowed, SupportsDLPack, borrow, off_host
from ._errors import ArgumentError

Array = ArrayLike | SupportsDLPack | Borrowed
Readable = NDArray[Any] | Borrowed
Floats = NDArray[np.float32]
Shape = int | Sequence[int]
Spacing = float | Sequence[float]

_MOST_PICTURE_CHANNELS = 4


def numbers(values: ArrayLike, what: str) -> NDArray[Any]:
    """The array itself, unless its elements are of a kind that the library cannot read in place."""
    array = np.asarray(values)
    if array.dtype == object and hasattr(values, "__dlpack__") and not off_host(values):
        array = np.from_dlpack(cast(Any, values))
    if array.dtype.kind not in "biuf":
        found = array.dtype if isinstance(values, np.ndarray) or array.ndim else type(values).__name__
        raise TypeError(f"{what} must be an array of real numbers, not {found}")
    if type(values) is not np.ndarray and isinstance(values, np.ma.MaskedArray):
        return np.where(values.mask, np.nan, array.astype(np.float64))
    if array.dtype.char in "eg" or not array.dtype.isnative:
        return array.astype(np.float64)
    return array


def readable(values: Array, what: str, gpu: bool) -> Readable:
    """With a GPU, an array that lies there stays there."""
    if isinstance(values, Borrowed):
        return values
    if gpu and (borrowed := borrow(values)):
        return borrowed
    try:
        return numbers(cast(ArrayLike, values), what)
    except TypeError as error:
        if not off_host(values):
            raise
        needs = "the first GPU, and float32, float64 or integers" if gpu else "device='cuda'"
        raise ArgumentError(f"{what} is not in the host's memory, so it needs {needs}") from error


def axis_names(axes: int) -> str:
    return "[" + ", ".join("zyx"[3 - axes :]) + "]"


def image_of(values: Array, axes: int, channel_axis: int | None, gpu: bool) -> Readable:
    """A view with any channels in front."""
    image = readable(values, "the image", gpu)
    if image.ndim == axes and channel_axis is None:
        return image
    if image.ndim != axes + 1:
        wanted = ", with or without" if channel_axis is None else " with"
        raise ArgumentError(f"the image has the shape {image.shape}, not {axis_names(axes)}{wanted} a channel axis")
    if channel_axis is not None:
        return image.with_first(channel_axis) if isinstance(image, Borrowed) else np.moveaxis(image, channel_axis, 0)
    if axes > 0 and image.shape[-1] <= _MOST_PICTURE_CHANNELS < image.shape[0]:
        raise ArgumentError(
            f"the image has the shape {image.shape}: pass channel_axis=-1 if its channels are last, "
            "or channel_axis=0 if they are first"
        )
    return image


def positions_of(image: Readable, axes: int) -> tuple[int, ...]:
    return image.shape[image.ndim - axes :]


def shape_of(shape: Shape, axes: int) -> tuple[int, ...]:
    lengths = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    if len(lengths) != axes or not all(0 < length <= LARGEST_INT for length in lengths):
        raise ArgumentError(f"the shape must be {axis_names(axes)}, each from 1 to {LARGEST_INT}, not {lengths}")
    return lengths


def size_of(shape: Shape, spacing: Spacing, axes: int) -> _native._Size:
    """From numpy's order of axes to the library's x, y, z."""
    steps = [float(step) for step in np.ravel(spacing)]
    if len(steps) not in (1, axes) or not all(step > 0 for step in steps):
        raise ArgumentError(f"the spacing must be a positive number, or one for each of {axis_names(axes)}")
    steps = steps * axes if len(steps) == 1 else steps
    return [*shape_of(shape, axes)[::-1], 1, 1, 1][:3], [*steps[::-1], 1.0, 1.0, 1.0][:3]
