"""What the native compiler reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Source(NamedTuple):
    """MLIR, and the name by which diagnostics cite it."""

    text: bytes
    name: str
    resources: dict[str, NDArray[np.uint8]] = {}  # noqa: RUF012
    """The bytes of the `dense_resource` constants that the text only names."""
    has_onnx: bool = False
    """Whether the text has the nodes that `frontends.mlir_text` writes."""
