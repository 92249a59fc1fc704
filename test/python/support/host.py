"""Calls libAccelHost through its C interface, as the runtime does."""

import ctypes
import functools

import numpy as np

from .tools import BUILD

# In the order of accel::ElementType. i48 is held in int64.
TYPES = [
    "int8",
    "uint8",
    "int16",
    "uint16",
    "int32",
    "i48",
    "int64",
    "float16",
    "bfloat16",
    "float32",
    "bool",
]
ErrorHandler = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p)


class HostError(Exception):
    pass


class Buffer(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("data", ctypes.c_void_p),
    )


def buffers(arrays, wide):
    def describe(array):
        name = wide if array.dtype == np.int64 else array.dtype.name
        return Buffer(TYPES.index(name), array.ndim, array.ctypes.shape_as(ctypes.c_int64), array.ctypes.data)

    return (Buffer * len(arrays))(*map(describe, arrays)), ctypes.c_size_t(len(arrays))


@functools.cache
def library():
    host = ctypes.CDLL(BUILD / "lib/libAccelHost.so")
    host.accelHostCompile.restype = ctypes.c_void_p
    host.accelHostRun.restype = ctypes.c_bool
    return host


def run(source, inputs, like, loop_limit=1000, wide="int64"):
    """The results of `source`, which have the shapes and types of the arrays `like`."""
    errors = []
    on_error = ErrorHandler(
        lambda message, length, _: errors.append(ctypes.string_at(message, length).decode())
    )
    text = source.encode()
    address = library().accelHostCompile(
        text, ctypes.c_size_t(len(text)), ctypes.c_int64(loop_limit), on_error, None
    )
    if not address:
        raise HostError(*errors)
    segment = ctypes.c_void_p(address)
    inputs = [np.asarray(x, order="C") for x in inputs]
    outputs = [np.zeros(y.shape, y.dtype) for y in like]
    succeeded = library().accelHostRun(
        segment, *buffers(inputs, wide), *buffers(outputs, wide), on_error, None
    )
    library().accelHostDestroy(segment)
    if not succeeded:
        raise HostError(*errors)
    return outputs
