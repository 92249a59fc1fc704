"""ONNX's own node tests, for the ops of CNNs and transformers, give the values that they carry."""

import functools
import re
import warnings

import numpy as np
import onnx
import pytest
from onnx import TensorProto, numpy_helper
from onnx.backend.test.case.node import collect_testcases

import accel

# The other inputs of these are weights or settings, and become constants as in a real model.
ONE_INPUT = """
    Conv ConvTranspose ConvInteger QLinearConv Gemm MatMulInteger QLinearMatMul LSTM GRU RNN
    AveragePool MaxPool LpPool GlobalAveragePool GlobalMaxPool Resize Upsample Pad
    BatchNormalization InstanceNormalization LayerNormalization GroupNormalization RMSNormalization
    LpNormalization LRN Softmax LogSoftmax ArgMax ArgMin TopK CumSum
    ReduceMean ReduceSum ReduceMax ReduceMin ReduceProd ReduceL1 ReduceL2 ReduceSumSquare ReduceLogSumExp
    Slice Split Gather GatherElements GatherND Reshape Flatten Squeeze Unsqueeze Transpose Expand Tile
    DepthToSpace SpaceToDepth Trilu Identity Dropout QuantizeLinear DequantizeLinear DynamicQuantizeLinear
    Relu LeakyRelu PRelu Elu Selu Celu Gelu Sigmoid HardSigmoid HardSwish Mish Softplus Softsign
    Tanh Clip Erf Exp Log Sqrt Reciprocal Neg Abs Floor Ceil Round Sin Cos Pow
"""
ALL_INPUTS = "MatMul Add Sub Mul Div Max Min Sum Mean Concat Where GridSample"
TYPES = {
    getattr(TensorProto, name)
    for name in ["FLOAT", "FLOAT16", "INT8", "UINT8", "INT16", "INT32", "INT64", "BOOL"]
}
# docs/front-ends.md says why.
REFUSED = re.compile(
    "maxpool_with_argmax|downsample_scales_.*_align_corners|averagepool.*dilations.*pad_is_1_ceil_mode_is_True"
)
# Some releases of ONNX let the results of these wrap, where its specification saturates.
FAULTY = re.compile("qlinearmatmul_.D_int8")


@functools.cache
def cases():
    with warnings.catch_warnings(action="ignore"):
        found = collect_testcases(None)
    return [
        case
        for case in found
        if len(case.model.graph.node) == 1
        and not re.search("_expanded|training", case.name)
        and all(
            v.type.tensor_type.elem_type in TYPES for v in [*case.model.graph.input, *case.model.graph.output]
        )
    ]


def as_array(tensor):
    return numpy_helper.to_array(tensor) if isinstance(tensor, TensorProto) else np.asarray(tensor)


@pytest.mark.filterwarnings("ignore:.*remark")
@pytest.mark.parametrize("op", ONE_INPUT.split() + ALL_INPUTS.split())
def test_an_op(op, tmp_path):
    ours = [case for case in cases() if case.model.graph.node[0].op_type == op]
    assert ours
    for case in ours:
        graph, path = case.model.graph, tmp_path / f"{case.name}.onnx"
        inputs, expected = ([as_array(x) for x in tensors] for tensors in case.data_sets[0])
        if FAULTY.search(case.name) or any(x.size == 0 for x in [inputs[0], *expected]):
            continue
        if op in ONE_INPUT.split():
            constants = zip(inputs[1:], graph.input[1:], strict=True)
            graph.initializer.extend(numpy_helper.from_array(x, info.name) for x, info in constants)
            del graph.input[1:], inputs[1:]
        onnx.save(case.model, path)
        if REFUSED.search(case.name):
            with pytest.raises(accel.CompileError, match=op):
                accel.compile(path)
            continue
        for got, want in zip(accel.compile(path, check=True).run(*inputs), expected, strict=True):
            part = {"float32": 1e-3, "float16": 1e-2}.get(want.dtype.name, 0)
            np.testing.assert_allclose(got, want, part, part / 10, strict=True, err_msg=case.name)
