// The ops that do arithmetic.
#ifndef ACCEL_COMPUTEOPS_TD
#define ACCEL_COMPUTEOPS_TD

include "accel/Dialect/Accel/Base.td"

class Accel_ComputeOp<string mnemonic, string kind, list<Trait> traits> :
    Accel_Op<mnemonic, !listconcat(traits, [Accel_Computes, Accel_Splittable])> {
  code declarations = "";
  let extraClassDeclaration = "::llvm::StringRef getLayerKind() { return \"" # kind # "\"; }" # declarations;
}

class Accel_EpilogueOp<string mnemonic, int position, list<Trait> traits = []> :
    Accel_Op<mnemonic, !listconcat(traits, [Accel_Epilogue, Accel_Channelwise, Accel_Splittable])> {
  code declarations = "";
  let extraClassDeclaration = "int getPosition() { return " # position # "; }" # declarations;
}

def Accel_GroupedConvOp : Accel_ComputeOp<"grouped_conv", "conv", [Accel_Windowed]> {
  let summary = "Convolves each group of channels with its own filters";
  let description = [{
    The weights are `[outputs, height, width, inputs per group]`. With one group this is a plain
    conv, and a dense layer is its 1x1 case. `pad` is top, bottom, left, right, and a
    padded pixel adds nothing. The zero points are subtracted from the operands. Where the weights
    come from `accel.arrange_weights`, only its live cells take part.

    ```mlir
    %y = accel.grouped_conv %x, %w, %b {groups = 4, pad = array<i64: 1, 1, 1, 1>}
        : (tensor<1x8x8x96xi8>, tensor<96x3x3x24xi8>, tensor<96xi32>) -> tensor<1x8x8x96xi32>
    ```

    - (C1) `groups` divides the result's channels, and the input has `groups` times the weights'.
    - (C2) The result has the input's images, the filters' count, and on each spatial axis
      `floor((input + pads - dilation * (kernel - 1) - 1) / stride) + 1` pixels.
    - (C3) Input, weights and result are i8, i8, i32; or i16, i8, i48; or one float type.
    - (C4) The bias has the result's channels and element type.
    - (C5) The zero points fit their operands' types, and are 0 for floats.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_FeatureMap:$weights, Optional<Accel_PerChannel>:$bias,
                       Accel_One:$groups, Accel_Steps:$stride, Accel_Steps:$dilation,
                       Accel_Pad:$pad, Accel_Zero:$input_zp, Accel_Zero:$weight_zp);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input `,` $weights (`,` $bias^)?" # signature;
  let declarations = "::llvm::ArrayRef<int64_t> getKernel() { return getWeights().getType().getShape().slice(1, 2); }";
}

def Accel_DepthwiseConvOp : Accel_ComputeOp<"depthwise_conv", "depthwise", [Accel_Windowed, Accel_Channelwise]> {
  let summary = "Convolves each channel with its own filter";
  let description = [{
    The weights are `[height, width, channels]`. A channel multiplier is an `accel.channel_map`
    ahead of the op that repeats each channel. A batch norm is the 1x1 case.

    - (C1) Input, weights and result have the same channels.
    - (C2) to (C5) are those of `accel.grouped_conv`.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_TensorOfRank<3>:$weights,
                       Optional<Accel_PerChannel>:$bias, Accel_Steps:$stride,
                       Accel_Steps:$dilation, Accel_Pad:$pad, Accel_Zero:$input_zp,
                       Accel_Zero:$weight_zp);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input `,` $weights (`,` $bias^)?" # signature;
  let declarations = "::llvm::ArrayRef<int64_t> getKernel() { return getWeights().getType().getShape().take_front(2); }";
}

def Accel_PoolOp : Accel_ComputeOp<"pool", "pool", [Accel_Windowed, Accel_Channelwise]> {
  let summary = "Combines the pixels of each window";
  let description = [{
    The kind is `max`, `min`, `sum` or `average`. Padded pixels take no part, and an average does
    not count them. A sum or an average subtracts `input_zp` from each pixel. An integer average
    divides as TOSA does, adds `output_zp` and saturates.

    ```mlir
    %y = accel.pool max %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>}
        : (tensor<1x8x8x16xi8>) -> tensor<1x4x4x16xi8>
    ```

    - (C1) The result has the input's channels and element type; an integer sum may be i32.
    - (C2) The result's size follows from the window, as in `accel.grouped_conv`.
  }];
  let arguments = (ins Accel_PoolKind:$kind, Accel_FeatureMap:$input,
                       Accel_Ints<2, 1>:$kernel, Accel_Steps:$stride, Accel_Steps:$dilation,
                       Accel_Pad:$pad, Accel_Zero:$input_zp, Accel_Zero:$output_zp);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "custom<Keyword>($kind) $input" # signature;
  let declarations = "bool takesEpilogue();";
}

def Accel_ElementwiseOp : Accel_ComputeOp<"elementwise", "elementwise", [Accel_Channelwise]> {
  let summary = "Applies one TOSA element-wise op";
  let description = [{
    An operand broadcasts along an image or pixel axis of size 1. Channels do not broadcast,
    because that moves values between lanes: an `accel.channel_map` repeats them. Integers are
    computed in i32 and truncated to the result's type, so `mul` may widen. `shift` is the
    rounding right shift of an integer `mul`. `select` takes the condition first.

    ```mlir
    %y = accel.elementwise mul %x, %gate
        : (tensor<1x8x8x16xf32>, tensor<1x1x1x16xf32>) -> tensor<1x8x8x16xf32>
    ```

    - (C1) The kind has as many operands as it is given.
    - (C2) Each operand has the result's shape, but for pixel and image axes of size 1.
    - (C3) Comparisons give i1. Otherwise, `cast` and a condition aside, operands and result are
      all integers or all of one float type.
  }];
  let arguments = (ins Accel_ElementwiseKind:$kind,
                       Variadic<Accel_FeatureMap>:$inputs, Accel_Zero:$shift);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "custom<Keyword>($kind) $inputs" # signature;
  let declarations = "bool takesEpilogue();";
  let hasFolder = 1;
}

def Accel_RescaleOp : Accel_EpilogueOp<"rescale", 0> {
  let summary = "Requantises each channel, as `tosa.rescale` does";
  let description = [{
    Subtracts `input_zp`, multiplies by `multiplier / 2^shift`, adds `output_zp` and saturates. An
    unsigned side has an unsigned zero point, whatever the tensor's type says. As in TOSA, a
    multiplier is not negative and a shift is from 2 to 62. A scaled value wraps to 32 bits before
    it saturates, except that of an i48, which must fit.

    - (C1) Input and result are integer tensors of one shape.
    - (C2) There is an i32 multiplier and an i8 shift for each channel.
    - (C3) Only an 8-bit or 16-bit side is unsigned.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_PerChannel:$multiplier, Accel_PerChannel:$shift,
                       Accel_Zero:$input_zp, Accel_Zero:$output_zp, UnitAttr:$double_round,
                       UnitAttr:$input_unsigned, UnitAttr:$output_unsigned);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input `,` $multiplier `,` $shift" # signature;
}

def Accel_ClampOp : Accel_EpilogueOp<"clamp", 1, [AllTypesMatch<["input", "result"]>]> {
  let summary = "Limits values to a range";
  let description = [{
    ReLU and ReLU6 are clamps. NaN stays NaN, or with `ignore_nan` becomes `low`.

    - (C1) `low <= high`.
    - (C2) A value of the element type lies between them.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_Real:$low, Accel_Real:$high, UnitAttr:$ignore_nan);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
  let hasFolder = 1;
}

def Accel_TableOp : Accel_EpilogueOp<"table", 2, [AllShapesMatch<["input", "result"]>]> {
  let summary = "Looks values up, as `tosa.table` does";
  let description = [{
    - (C1) i8 goes through 256 i8 entries to i8, or i16 through 513 i16 entries to i32.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_TensorOfRank<1>:$table);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input `,` $table" # signature;
  let declarations = "::llvm::MutableArrayRef<::mlir::OpOperand> getPerChannelOperands() { return getInputMutable(); }";
}

def Accel_ActivationOp : Accel_EpilogueOp<"activation", 2, [AllTypesMatch<["input", "result"]>]> {
  let summary = "Applies a floating-point curve";
  let description = [{
    The kind is `sigmoid`, `tanh`, `silu`, `hard_sigmoid`, `hard_swish`, `gelu`, `gelu_tanh`, or
    `leaky_relu` with the slope `alpha`.

    - (C1) The elements are floats.
  }];
  let arguments = (ins Accel_ActivationKind:$kind, Accel_FeatureMap:$input,
                       DefaultValuedAttr<Accel_Real, "0.0">:$alpha);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "custom<Keyword>($kind) $input attr-dict `:` type($input)";
}

#endif // ACCEL_COMPUTEOPS_TD
