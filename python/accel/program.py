"""A compiled program."""

from __future__ import annotations

import html
import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

_HOST_LIBRARY = Path(__file__).parent / "lib/libAccelHost.so"
_DTYPES: dict[str, np.dtype[Any]] = {
    "bool": np.dtype(np.bool_),
    "i8": np.dtype(np.int8),
    "u8": np.dtype(np.uint8),
    "i16": np.dtype(np.int16),
    "u16": np.dtype(np.uint16),
    "i32": np.dtype(np.int32),
    "i48": np.dtype(np.int64),
    "i64": np.dtype(np.int64),
    "f16": np.dtype(np.float16),
    "bf16": np.dtype(ml_dtypes.bfloat16),
    "f32": np.dtype(np.float32),
}
_ELEMENTS = {dtype: name for name, dtype in _DTYPES.items()}


class TensorType(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


class Program:
    """A program for one target. Calling it computes its results on the interpreter.

    `data` is the contents of a program file. With `check`, a call faults when an unwritten or filler
    lane reaches a result. `threads` is the most host threads for a call; 0 stands for all.
    """

    def __init__(self, data: bytes, *, check: bool = False, threads: int = 0) -> None:
        if not 0 <= threads <= 1024:
            raise ValueError(f"threads must be from 0 to 1024, not {threads}")
        self._options = {"check": check, "threads": threads}
        self._session = _native.Session(data, check, threads, _HOST_LIBRARY)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, check: bool = False, threads: int = 0) -> Program:
        """Read a file that `save` or accel-compile wrote."""
        try:
            return cls(Path(path).read_bytes(), check=check, threads=threads)
        except _native.AccelError as error:
            raise _native.AccelError(f"{path}: {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that `load` and accel-run read, whole or not at all."""
        _native.write_files([(path, bytes(self))])

    @property
    def inputs(self) -> list[TensorType]:
        return [TensorType(tuple(shape), _DTYPES[element]) for element, shape in self._session.inputs()]

    @property
    def outputs(self) -> list[TensorType]:
        return [TensorType(tuple(shape), _DTYPES[element]) for element, shape in self._session.outputs()]

    def run(self, *inputs: ArrayLike) -> list[NDArray[Any]]:
        """The results for `inputs`, which may hold any multiple of the compiled batch. Releases the GIL."""
        results = self._session.run([_flatten(index, value) for index, value in enumerate(inputs)])
        return [data.view(_DTYPES[element]).reshape(shape) for element, shape, data in results]

    def __call__(self, *inputs: ArrayLike) -> Any:
        """Like `run`, but gives one result as an array, and several as a tuple."""
        results = self.run(*inputs)
        return results[0] if len(results) == 1 else tuple(results)

    @property
    def stats(self) -> dict[str, Any]:
        """What one run costs, with the keys of `accel-run --stats`. It needs no run."""
        stats: dict[str, Any] = json.loads(self._session.statistics())
        return stats

    def summary(self) -> str:
        """The main figures, in a few lines."""
        return self._session.summary()

    def report(self, path: str | os.PathLike[str] | None = None) -> str:
        """The HTML report, which is also written to `path` if there is one."""
        return _saved(self._session.report(), path)

    def trace(self, path: str | os.PathLike[str] | None = None) -> str:
        """The trace that Perfetto opens, which is also written to `path` if there is one."""
        return _saved(self._session.trace(), path)

    def __bytes__(self) -> bytes:
        return self._session.encode()

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        return bytes(self), self._options

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        Program.__init__(self, state[0], **state[1])

    def __repr__(self) -> str:
        stats = self.stats
        return f"<accel.Program for {stats['target']}: {stats['cycles']:,} cycles>"

    def _repr_html_(self) -> str:
        """The report, in a frame that keeps its styles and scripts apart from the notebook's."""
        page = html.escape(self.report())
        return f'<iframe sandbox="allow-scripts" width="100%" height="800" srcdoc="{page}"></iframe>'


def _flatten(index: int, value: ArrayLike) -> tuple[str, tuple[int, ...], NDArray[np.uint8]]:
    array = np.asarray(value)
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    if dtype not in _ELEMENTS:
        raise _native.AccelError(f"input {index} is {dtype}, which no program takes; convert it with astype")
    return _ELEMENTS[dtype], array.shape, np.ascontiguousarray(array, dtype).reshape(-1).view(np.uint8)


def _saved(text: str, path: str | os.PathLike[str] | None) -> str:
    if path is not None:
        _native.write_files([(path, text.encode())])
    return text
