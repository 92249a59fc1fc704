"""Writes the folders beside this file: what torch-mlir makes of small modules, and PyTorch's results.

It needs `pip install torch torch-mlir==20261001`.
"""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch_mlir import fx


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.left, self.right = nn.Conv2d(3, 5, 3, padding=1), nn.Conv2d(3, 3, 1)
        self.grouped, self.norm = nn.Conv2d(8, 8, 3, stride=2, groups=2), nn.BatchNorm2d(8)
        self.dense = nn.Linear(8, 4)
        self.norm.running_mean.normal_(std=0.1)

    def forward(self, x):
        x = torch.cat([self.left(x), self.right(x)], 1).relu()
        x = x.view(1, 2, 4, 7, 7).transpose(1, 2).reshape(1, 8, 7, 7)
        return self.dense(nn.functional.hardswish(self.norm(self.grouped(x))).mean((2, 3)))


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.project = nn.LayerNorm(8), nn.Linear(8, 24)

    def forward(self, x):
        queries, keys, values = self.project(self.norm(x)).chunk(3, -1)
        return x + nn.functional.gelu((queries @ keys.mT).softmax(-1) @ values)


torch.manual_seed(0)
for module, shape in [(Block(), (1, 3, 7, 7)), (Attention(), (1, 5, 8))]:
    folder, x = Path(__file__).parent / type(module).__name__.lower(), torch.randn(shape)
    folder.mkdir(exist_ok=True)
    np.save(folder / "input0.npy", x.numpy())
    np.save(folder / "expected0.npy", module.eval()(x).detach().numpy())
    for name, output in {"tosa": "tosa", "linalg": "linalg-on-tensors"}.items():
        converted = fx.export_and_import(module, x, output_type=output)
        (folder / f"{name}.mlir").write_text(converted.operation.get_asm(print_generic_op_form=True))
