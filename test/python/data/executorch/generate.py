"""Writes the files beside this one: what ExecuTorch's Arm back end makes of a small module, and its results.

It needs `pip install executorch tosa-tools`.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import torch
from executorch.backends.arm.quantizer import TOSAQuantizer, get_symmetric_quantization_config
from executorch.backends.arm.tosa.compile_spec import TosaCompileSpec
from executorch.backends.arm.tosa.partitioner import TOSAPartitioner
from executorch.exir import EdgeCompileConfig, to_edge_transform_and_lower
from torch import nn
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

torch.manual_seed(0)
here, x = Path(__file__).parent, torch.randn(1, 3, 9, 9)
module = nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.Conv2d(8, 8, 3, groups=2), nn.MaxPool2d(2)).eval()
spec = TosaCompileSpec("TOSA-1.0+INT")
quantizer = TOSAQuantizer(spec)
quantizer.set_global(get_symmetric_quantization_config())
module = prepare_pt2e(torch.export.export(module, (x,)).module(), quantizer)
module(x)
module = convert_pt2e(module)
grids = [node.args[1:3] for node in module.graph.nodes if "quantize_per_tensor" in str(node.target)]
for name, values, (scale, zero) in [("input0", x, grids[0]), ("expected0", module(x), grids[-1])]:
    np.save(here / name, ((values / scale).round() + zero).clamp(-128, 127).to(torch.int8).numpy())
with tempfile.TemporaryDirectory() as folder:
    spec.dump_intermediate_artifacts_to(folder)
    to_edge_transform_and_lower(
        torch.export.export(module, (x,)),
        partitioner=[TOSAPartitioner(spec)],
        compile_config=EdgeCompileConfig(_check_ir_validity=False),
    )
    shutil.copy(next(Path(folder).glob("*.tosa")), here / "model.tosa")
