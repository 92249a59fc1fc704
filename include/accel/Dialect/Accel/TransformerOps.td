// The ops of attention and of normalisations, which combine a pixel's channels.
#ifndef ACCEL_TRANSFORMEROPS_TD
#define ACCEL_TRANSFORMEROPS_TD

include "accel/Dialect/Accel/ComputeOps.td"

def Accel_MatmulOp : Accel_ComputeOp<"matmul", "matmul", []> {
  let summary = "Multiplies each image by a matrix of its own";
  let description = [{
    The input is `[B, M, 1, K]`, and the result `[B, M, 1, N]`. Each image of `matrices` is
    `[K, 1, N]`, or `[N, 1, K]` if they are `transposed`. Image `i` of the input takes matrix
    `picks[i]`, so the heads of grouped-query attention share their keys without a copy. The zero
    points are subtracted from the operands.

    ```mlir
    %scores = accel.matmul %queries, %keys picks [0, 0, 1, 1] {transposed}
        : (tensor<4x10x1x64xi8>, tensor<2x50x1x64xi8>) -> tensor<4x10x1x50xi32>
    ```

    - (C1) The shapes are as above.
    - (C2) `picks` names a matrix for each image.
    - (C3) The element types are those of `accel.grouped_conv`, or i16, i16, i48.
    - (C5) The zero points fit their operands' types, and are 0 for floats.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_FeatureMap:$matrices, DenseI32ArrayAttr:$picks,
                       UnitAttr:$transposed, Accel_Zero:$input_zp, Accel_Zero:$weight_zp);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input `,` $matrices `picks` custom<Runs>($picks, \"\\\"none\\\"\")" # signature;
  let declarations = [{
    Box getOperandBox(::mlir::OpOperand &operand, const Box &box);
    void adaptPart(::mlir::Operation *part, const Box &box);
  }];
}

def Accel_ReduceOp : Accel_ComputeOp<"reduce", "reduce", []> {
  let summary = "Combines neighbouring channels of each pixel";
  let description = [{
    The kind is `max`, `min` or `sum`. Each channel of the result combines an equal run of the
    input's. A sum subtracts `input_zp` from each term. To reduce along pixels is an `accel.pool`.

    ```mlir
    %y = accel.reduce max %x : (tensor<3x50x1x50xi8>) -> tensor<3x50x1x1xi8>
    ```

    - (C1) The result has the input's pixels, and its channels divide the input's.
    - (C2) The result has the input's element type, of at most 32 bits; an integer sum may be i32.
    - (C3) The kind is no average.
  }];
  let arguments = (ins Accel_PoolKind:$kind, Accel_FeatureMap:$input, Accel_Zero:$input_zp);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "custom<Keyword>($kind) $input" # signature;
  let declarations = "bool takesEpilogue();";
}

// `--accel-expand` and the exports write these in terms of the other ops.
class Accel_NormalizationOp<string mnemonic> :
    Accel_ComputeOp<mnemonic, mnemonic, [AllTypesMatch<["input", "result"]>]> {
  let results = (outs Accel_FeatureMap:$result);
}

def Accel_SoftmaxOp : Accel_NormalizationOp<"softmax"> {
  let summary = "Turns each pixel's channels into probabilities";
  let description = [{
    With `e = exp(x - max(x))`, the result is `e / sum(e)`. An integer softmax has no one
    definition, so it stays the reductions and element-wise ops that its source wrote.

    - (C1) The elements are floats.
  }];
  let arguments = (ins Accel_FeatureMap:$input);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def Accel_LayerNormOp : Accel_NormalizationOp<"layer_norm"> {
  let summary = "Gives each pixel's channels a mean of 0 and a variance of 1";
  let description = [{
    It is the `accel.rms_norm` of `x - mean(x)`.

    - (C1) The elements are floats.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_Real:$epsilon);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def Accel_RmsNormOp : Accel_NormalizationOp<"rms_norm"> {
  let summary = "Divides each pixel's channels by their root mean square";
  let description = [{
    The result is `x / sqrt(mean(x * x) + epsilon)`. A gain and a bias are ops of their own.

    - (C1) The elements are floats.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_Real:$epsilon);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

#endif // ACCEL_TRANSFORMEROPS_TD
