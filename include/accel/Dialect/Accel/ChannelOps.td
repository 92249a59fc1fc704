// The ops that rearrange channels.
#ifndef ACCEL_CHANNELOPS_TD
#define ACCEL_CHANNELOPS_TD

include "accel/Dialect/Accel/Base.td"

class Accel_LaneListOp<string mnemonic> :
    Accel_Op<mnemonic, [DeclareOpInterfaceMethods<Accel_MapsChannels>, Accel_Moves]> {
  let arguments = (ins Variadic<Accel_Tensor>:$inputs, DenseI32ArrayAttr:$lanes);
  let results = (outs Accel_Tensor:$result);
  let assemblyFormat = "$inputs custom<Runs>($lanes, \"\\\"filler\\\"\")" # signature;
}

def Accel_ChannelMapOp : Accel_LaneListOp<"channel_map"> {
  let summary = "Gives each lane a channel of an operand, or filler";
  let description = [{
    Concats, slices, shuffles and the padding of groups are all channel maps. `lanes` numbers the
    operands' channels as their concat would. The op works on the last axis of any rank, so it
    also arranges biases, scales and depthwise weights.

    ```mlir
    %y = accel.channel_map %a, %b [0 to 4, 11 x filler, 5 to 11]
        : (tensor<1x8x8x5xi8>, tensor<1x8x8x7xi8>) -> tensor<1x8x8x23xi8>
    ```

    - (C1) Operands and result differ in their last axis only.
    - (C2) There is an entry for each lane of the result, and it is a channel or filler.
  }];
  let hasFolder = 1;
  let hasCanonicalizeMethod = 1;
}

def Accel_ShiftMatmulOp : Accel_LaneListOp<"shift_matmul"> {
  let summary = "A channel map that runs on the matrix unit";
  let description = [{
    Each row of the result is the sum of the operands' rows that it draws on, each times a matrix
    of zeros and ones. The matrices select: other lanes' Inf and NaN do not reach the result, and
    -0 stays -0.

    - (C1) and (C2) are those of `accel.channel_map`.
  }];
  let extraClassDeclaration = "Side getSide() { return Side::Machine; }";
  let hasFolder = 1;
}

def Accel_CyclicShuffleOp : Accel_Op<"cyclic_shuffle", [AllTypesMatch<["input", "result"]>,
    DeclareOpInterfaceMethods<Accel_MapsChannels>, Accel_Moves]> {
  let summary = "Rotates channels cyclically";
  let description = [{
    With `C` channels, input channel `c` lands in result channel `(c + amount) mod C`.

    ```mlir
    %y = accel.cyclic_shuffle %x by 3 : tensor<1x4x4x8xi8>
    ```

    - (C1) `0 <= amount < C`.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_Int:$amount);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input `by` $amount attr-dict `:` type($input)";
  let hasFolder = 1;
}

def Accel_ArrangeWeightsOp : Accel_Op<"arrange_weights", [Accel_Moves]> {
  let summary = "Lays a conv's trained weights out for its lanes";
  let description = [{
    `outputs` and `inputs` give the trained channel in each output and input lane of the conv, and
    `groups` is the trained group count. The result is the weights of a conv with
    `size(inputs) / dim(result, 3)` groups. A cell is *live*, and holds its trained value, when
    both its lanes hold channels of one trained group. Every other cell holds `inserted`, the
    weights' zero point, and the machine gates it off.

    ```mlir
    %p = accel.arrange_weights %w outputs [0 to 11, 4 x filler, 12 to 23, 4 x filler]
        inputs [0 to 11, 4 x filler, 12 to 23, 4 x filler] {groups = 2}
        : (tensor<24x3x3x12xi8>) -> tensor<32x3x3x16xi8>
    ```

    - (C1) The result has the trained kernel and element type, and a filter for each output lane.
    - (C2) Each entry is a trained channel or filler, and no input channel appears twice.
    - (C3) Every live cell lies within a group of the result.
  }];
  let arguments = (ins Accel_FeatureMap:$trained, DenseI32ArrayAttr:$outputs, DenseI32ArrayAttr:$inputs,
                       Accel_One:$groups, Accel_Zero:$inserted);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$trained `outputs` custom<Runs>($outputs, \"\\\"filler\\\"\") "
                       "`inputs` custom<Runs>($inputs, \"\\\"filler\\\"\")" # signature;
  let extraClassDeclaration = "Side getSide() { return Side::Host; }";
  let hasFolder = 1;
}

#endif // ACCEL_CHANNELOPS_TD
