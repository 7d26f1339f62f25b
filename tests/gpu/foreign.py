"""Another library's arrays on the GPU, made of nothing but the driver and DLPack's definition."""

import ctypes as c

import numpy as np

driver = c.CDLL("libcuda.so.1")
_context = c.c_void_p()
assert driver.cuInit(0) == 0
assert driver.cuDevicePrimaryCtxRetain(c.byref(_context), 0) == 0
assert driver.cuCtxPushCurrent_v2(_context) == 0
driver.cuMemcpyAsync.argtypes = [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]

Deleter = c.CFUNCTYPE(None, c.c_void_p)
_UNUSED, _USED = b"dltensor", b"used_dltensor"
_new = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)(("PyCapsule_New", c.pythonapi))
_open = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(("PyCapsule_GetPointer", c.pythonapi))
_rename = c.PYFUNCTYPE(c.c_int, c.py_object, c.c_char_p)(("PyCapsule_SetName", c.pythonapi))
_lent = {}


class Tensor(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device", c.c_int * 2),
        ("ndim", c.c_int),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
        ("context", c.c_void_p),
        ("deleter", Deleter),
    )


@Deleter
def _give_back(address):
    _lent.pop(address)[1].loans -= 1


def download(address, like):
    array = np.empty_like(like, order="C")
    assert driver.cuMemcpyAsync(array.ctypes.data, address, array.nbytes, None) == 0
    assert driver.cuStreamSynchronize(None) == 0
    return array


class Foreign:
    """`view` of a copy of `base`. The copy is left waiting on the default stream."""

    def __init__(self, base, view=lambda array: array):
        self.base = np.ascontiguousarray(base)
        self.view = view
        self.loans = 0
        self.address = c.c_void_p()
        assert driver.cuMemAlloc_v2(c.byref(self.address), c.c_size_t(self.base.nbytes)) == 0
        assert driver.cuMemcpyAsync(self.address, self.base.ctypes.data, self.base.nbytes, None) == 0

    def __del__(self):
        driver.cuMemFree_v2(self.address)

    def numpy(self):
        return download(self.address, self.base)

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        assert stream == 1
        view = self.view(self.base)
        lengths = c.c_int64 * view.ndim
        strides = None if view.flags.c_contiguous else lengths(*(step // view.itemsize for step in view.strides))
        kind = ("iuf...b".index(view.dtype.kind), 8 * view.itemsize, 1)
        offset = view.ctypes.data - self.base.ctypes.data
        tensor = Tensor(self.address, (2, 0), view.ndim, *kind, lengths(*view.shape), strides, offset, None, _give_back)
        _lent[c.addressof(tensor)] = tensor, self
        self.loans += 1
        return _new(c.addressof(tensor), _UNUSED, None)


class Taken:
    """What a consumer makes of a capsule."""

    def __init__(self, capsule):
        self.tensor = Tensor.from_address(_open(capsule, _UNUSED))
        _rename(capsule, _USED)

    def numpy(self):
        tensor = self.tensor
        assert (*tensor.device, tensor.code, tensor.bits, tensor.lanes) == (2, 0, 2, 32, 1)
        array = download(tensor.data + tensor.byte_offset, np.empty(tensor.shape[: tensor.ndim], np.float32))
        assert tuple(4 * step for step in tensor.strides[: tensor.ndim]) == array.strides
        return array

    def __del__(self):
        self.tensor.deleter(c.addressof(self.tensor))
