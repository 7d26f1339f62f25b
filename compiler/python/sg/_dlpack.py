"""Arrays on a GPU, to and from other libraries."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native

_HOST = (1, 0)
_GPU = (2, 0)
_MANAGED = (13, 0)
_DEFAULT_STREAM = 1


class SupportsDLPack(Protocol):
    def __dlpack__(self, *, stream: Any = None) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


@dataclass(frozen=True)
class Borrowed:
    """Another library's array, which stays alive as long as this does."""

    owner: object
    address: int
    type: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def with_first(self, axis: int) -> Borrowed:
        order = list(range(self.ndim))
        order.insert(0, order.pop(axis))
        return replace(self, shape=tuple(self.shape[i] for i in order), strides=tuple(self.strides[i] for i in order))


def off_host(values: Any) -> bool:
    return hasattr(values, "__dlpack_device__") and tuple(values.__dlpack_device__()) != _HOST


def borrow(values: Any) -> Borrowed | None:
    """None unless the library can read it where it lies on the GPU."""
    if not off_host(values) or tuple(values.__dlpack_device__()) not in (_GPU, _MANAGED):
        return None
    # The producer makes this stream wait for the values, and the library waits for this stream.
    owner, address, kind, shape, strides = _native.borrow(values.__dlpack__(stream=_DEFAULT_STREAM))
    return Borrowed(owner, address, kind, tuple(shape), tuple(strides)) if kind >= 0 else None


class GpuArray:
    """float32 values in the GPU's memory, which `torch.from_dlpack` and the like take without a copy.

    The memory lasts as long as this does, or any array made from it.
    """

    dtype = np.dtype(np.float32)

    def __init__(self, native: _native.GpuFloats) -> None:
        self._native = native
        self.shape = tuple(native.shape)

    def __repr__(self) -> str:
        return f"<sg.GpuArray of shape {self.shape}>"

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on the GPU cannot reach the host without a copy")
        array = np.empty(self.shape, np.float32)
        self._native.write(array)
        return array if dtype is None else array.astype(dtype, copy=False)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _GPU

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The values are complete, so no stream has to wait. The capsule has the form that every version reads."""
        del max_version
        device = _GPU if dl_device is None else tuple(dl_device)
        if device == _HOST and copy is not False:
            return np.asarray(self).__dlpack__()
        if device != _GPU:
            raise BufferError(f"the array lies on the device {_GPU}, not on {device}")
        if stream is not None and (stream == 0 or stream < -1):
            raise ValueError(f"DLPack has no CUDA stream {stream}; the default stream is 1")
        return (self._native.copy() if copy else self._native).capsule()
