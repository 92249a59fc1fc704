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


class Port(TensorType):
    """An input or an output. If it has a `scale`, an element `q` stands for `scale * (q - zero_point)`."""

    name: str | None = None
    scale: float | None = None
    zero_point: int = 0

    def __repr__(self) -> str:
        quantised = f", scale={self.scale}, zero_point={self.zero_point}" if self.scale else ""
        return f"Port(name={self.name!r}, shape={self.shape}, dtype={self.dtype}{quantised})"


class Outputs(tuple[NDArray[Any], ...]):
    """A program's results in order. One with a name is also `outputs["name"]` and `outputs.name`."""

    def __getitem__(self, key: Any) -> Any:
        return vars(self)[key] if isinstance(key, str) else super().__getitem__(key)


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
        self._output_names = [port.name for port in self.outputs]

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
    def inputs(self) -> list[Port]:
        return [_port(*described) for described in self._session.inputs()]

    @property
    def outputs(self) -> list[Port]:
        return [_port(*described) for described in self._session.outputs()]

    @property
    def has_state(self) -> bool:
        """Whether the model has variables, which each run leaves for the next."""
        return self._session.has_state()

    def reset(self) -> None:
        """Give the model's variables their initial values."""
        self._session.reset()

    def run(self, /, *inputs: ArrayLike, floats: bool = False, **named: ArrayLike) -> list[NDArray[Any]]:
        """The results for the inputs, which may hold any multiple of the compiled batch. Releases the GIL.

        With `floats`, each input and output that has a scale is float32.
        """
        if named:
            names = [port.name or "" for port in self.inputs[len(inputs) :]]
            if sorted(names) != sorted(named):
                raise TypeError(f"the inputs that are left are {names}, not {list(named)}")
            inputs += tuple(named[name] for name in names)
        results = self._session.run([self._flatten(*entry) for entry in enumerate(inputs)], floats)
        return [data.view(_DTYPES[element]).reshape(shape) for element, shape, data in results]

    def __call__(self, /, *inputs: ArrayLike, floats: bool = False, **named: ArrayLike) -> Any:
        """Like `run`, but gives one result as an array, and several as a tuple that knows their names."""
        results = self.run(*inputs, floats=floats, **named)
        if len(results) == 1:
            return results[0]
        outputs = Outputs(results)
        vars(outputs).update((name, y) for name, y in zip(self._output_names, results, strict=True) if name)
        return outputs

    def _flatten(self, index: int, value: ArrayLike) -> tuple[str, tuple[int, ...], NDArray[np.uint8]]:
        array = np.asarray(value)
        dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
        if dtype not in _ELEMENTS:
            wanted = "".join(f"; input {index} is {port.dtype}" for port in self.inputs[index : index + 1])
            raise _native.AccelError(
                f"the array is {dtype}, which no program takes: convert it with astype{wanted}"
            )
        return _ELEMENTS[dtype], array.shape, np.ascontiguousarray(array, dtype).reshape(-1).view(np.uint8)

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


def _port(element: str, shape: list[int], name: str, scale: float, zero_point: int) -> Port:
    port = Port(tuple(shape), _DTYPES[element])
    port.name, port.scale, port.zero_point = name or None, scale or None, zero_point
    return port


def _saved(text: str, path: str | os.PathLike[str] | None) -> str:
    if path is not None:
        _native.write_files([(path, text.encode())])
    return text
