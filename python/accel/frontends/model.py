"""What every front end gives: MLIR, and the framework's own results to check it against."""

from __future__ import annotations

import abc
import importlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from .. import _native
from ..source import Source

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]


class FrontEndError(_native.CompileError):
    """A model cannot be converted. The message says where and why."""


class FrameworkError(Exception):
    """The model's framework is missing, or does not run the model."""


class Layer(NamedTuple):
    """A tensor that both accel and the framework can show."""

    tensor: str
    name: str
    reads: Sequence[str] = ()
    steps: int = 0
    """How far an integer may be off, because frameworks round in their own ways."""
    is_coarse: bool = False
    """Whether the framework computes this float layer on values that it has quantised."""


Grids: TypeAlias = dict[str, tuple[float, int]]
"""From a tensor's name to its scale and zero point."""


class FrameworkModel(abc.ABC):
    """A model of static shapes."""

    name: str
    framework: str
    layers: list[Layer]
    """In the order in which they are computed."""
    inputs: list[Array] | None = None
    """The user's, if there are any."""

    @abc.abstractmethod
    def source(self, exposed: Sequence[str] = ()) -> Source:
        """The model, which after its own results returns the tensors `exposed`."""

    @abc.abstractmethod
    def integer_source(self) -> tuple[Source, Grids]:
        """The model without the quantising of its inputs and the dequantising of its outputs."""

    @abc.abstractmethod
    def run(self, inputs: Sequence[Array], times: int = 1) -> list[Array]:
        """The framework's results, of the last of `times` runs from the initial state."""

    @abc.abstractmethod
    def replay(self, inputs: Sequence[Array], given: Mapping[str, Array]) -> dict[str, Array]:
        """The framework's value for each tensor of `given`, when it reads the given values of the others."""


class Binding(NamedTuple):
    """What the user says about sizes that a model leaves open."""

    batch: int | None = None
    input_shapes: Sequence[Sequence[int]] = ()
    examples: Sequence[Array] | Mapping[str, Array] = ()
    """They give the shapes, unless those are given."""

    def take_examples(
        self, where: str, declared: Mapping[str, Sequence[int | None] | None]
    ) -> tuple[Binding, list[Array] | None]:
        """A binding that needs no examples, and those in the order of the inputs."""
        examples = self.examples
        if not examples:
            return self, None
        if len(examples) != len(declared) or (
            isinstance(examples, Mapping) and examples.keys() != declared.keys()
        ):
            given = list(examples) if isinstance(examples, Mapping) else f"{len(examples)} arrays"
            raise FrontEndError(f"{where}: error: the model's inputs are {list(declared)}, not {given}")
        arrays = [examples[name] for name in declared] if isinstance(examples, Mapping) else list(examples)
        if self.batch or self.input_shapes or all(s is not None and None not in s for s in declared.values()):
            return self, arrays
        return Binding(None, [x.shape for x in arrays]), arrays

    def shapes(self, where: str, declared: Mapping[str, Sequence[int | None] | None]) -> list[Shape]:
        """A shape for each input. None stands for an open size, or an open rank."""
        is_open = [sizes is None or None in sizes for sizes in declared.values()]
        given = iter(self.input_shapes)
        if self.input_shapes and len(self.input_shapes) not in (len(declared), sum(is_open)):
            raise FrontEndError(
                f"{where}: error: {len(self.input_shapes)} input shapes are given, but the model has"
                f" {len(declared)} inputs, {sum(is_open)} of dynamic shape"
            )
        shapes = []
        for (name, sizes), takes in zip(declared.items(), is_open, strict=True):
            text = "of any rank" if sizes is None else "x".join(str(size or "?") for size in sizes)
            if self.input_shapes and (takes or len(self.input_shapes) == len(declared)):
                shape = tuple(next(given))
                if sizes is not None and (
                    len(shape) != len(sizes)
                    or any(a not in (None, b) for a, b in zip(sizes, shape, strict=True))
                ):
                    raise FrontEndError(
                        f"{where}: error: input {name} is {text}, and cannot have the shape {shape}"
                    )
            elif sizes is None or None in sizes[1:]:
                raise FrontEndError(
                    f"{where}: error: input {name} is {text}: give its dynamic sizes with --input-shape"
                )
            else:
                shape = tuple(size or self.batch or 1 for size in sizes)
            shapes.append(shape)
        if self.batch and all(shape[:1] != (self.batch,) for shape in shapes):
            raise FrontEndError(
                f"{where}: error: the batch is {self.batch}, but no input has a first size that can be that"
            )
        return shapes

    def combines_entries(
        self,
        where: str,
        declared: Mapping[str, Sequence[int | None] | None],
        find: Callable[[list[Shape]], str],
    ) -> bool:
        """Whether an open first axis is no batch. The user must then have bound it.

        `find` names a layer that combines entries when the inputs have the shapes that it is given.
        """
        is_open = [bool(sizes) and sizes is not None and sizes[0] is None for sizes in declared.values()]
        if not any(is_open):
            return False
        shapes = zip(self.shapes(where, declared), is_open, strict=True)
        try:
            layer = find(
                [(_native.probed_entries, *shape[1:]) if first else shape for shape, first in shapes]
            )
        except _native.CompileError:
            # The model has its size built in, whatever it declares, or another axis has the batch.
            return bool(self.batch or self.input_shapes)
        if layer and not self.batch and not self.input_shapes:
            raise FrontEndError(
                f"{where}: {layer}: error: this layer may combine the entries along an input's dynamic first"
                " axis, so that axis is no batch: give its size with --batch or --input-shape"
            )
        return bool(layer)


def require(name: str, extra: str) -> Any:
    """Import a module that the package's extra of that name installs."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ImportError(f"{error}; this needs: pip install 'accel[{extra}]'") from error


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def short_names(names: Iterable[str], longest: int = 60) -> dict[str, str]:
    """For each name, itself or, if it is long, the shortest end that tells it from the others."""
    backwards = sorted({name[::-1] for name in names})
    short = {}
    for index, name in enumerate(backwards):
        neighbours = backwards[max(index - 1, 0) : index] + backwards[index + 1 : index + 2]
        prefixes = (os.path.commonprefix([name, other]) for other in neighbours)  # noqa: RUF071
        shared = max(map(len, prefixes), default=0)
        cuts = (at for at in range(max(shared, longest // 2), len(name)) if name[at] in "/;")
        cut = next(cuts, None) if len(name) > longest else None
        short[name[::-1]] = name[::-1] if cut is None else "..." + name[cut::-1]
    return short


def as_array(value: Any) -> Array:
    """A NumPy array from one, or from a PyTorch tensor."""
    if not hasattr(value, "detach"):
        return np.asarray(value)
    if str(value.dtype) == "torch.bfloat16":
        return np.asarray(value.detach().cpu().float().numpy().astype(ml_dtypes.bfloat16))
    return np.asarray(value.detach().cpu().numpy())
