// The ops that rearrange pixels, or move a tensor to another place.
#ifndef ACCEL_PIXELOPS_TD
#define ACCEL_PIXELOPS_TD

include "accel/Dialect/Accel/Base.td"

def Accel_PixelMapOp : Accel_Op<"pixel_map", [Accel_Moves, Accel_Channelwise,
    DeclareOpInterfaceMethods<Accel_Splittable, ["getOperandBox", "adaptPart"]>]> {
  let summary = "Picks images, lines and columns";
  let description = [{
    Slices, pads, reversals, tilings, broadcasts and nearest resizes are all pixel maps. A pixel
    with `pad` on any axis holds `pad_value`.

    ```mlir
    %y = accel.pixel_map %x images [0] lines [1 x pad, 0 to 3] columns [0, 0, 1, 1]
        : (tensor<1x4x2x8xi8>) -> tensor<1x5x4x8xi8>
    ```

    - (C1) The result has the input's channels and element type.
    - (C2) Each axis has an entry for each position of the result: an input position, or `pad`.
    - (C3) An integer type holds `pad_value`.
  }];
  let arguments = (ins Accel_FeatureMap:$input, DenseI32ArrayAttr:$images, DenseI32ArrayAttr:$lines,
                       DenseI32ArrayAttr:$columns, DefaultValuedAttr<Accel_Real, "0.0">:$pad_value);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input `images` custom<Runs>($images, \"\\\"pad\\\"\") "
                       "`lines` custom<Runs>($lines, \"\\\"pad\\\"\") "
                       "`columns` custom<Runs>($columns, \"\\\"pad\\\"\")" # signature;
  let extraClassDeclaration = [{
    /// Images, lines and columns.
    std::array<::llvm::ArrayRef<int32_t>, 3> getAxes() {
      return {getImages(), getLines(), getColumns()};
    }
  }];
  let hasFolder = 1;
}

def Accel_PixelConcatOp : Accel_Op<"pixel_concat", [Accel_Moves, Accel_Channelwise,
    DeclareOpInterfaceMethods<Accel_Splittable, ["getOperandBox"]>]> {
  let summary = "Joins maps along images, lines or columns";
  let description = [{
    - (C1) `axis` is 0, 1 or 2.
    - (C2) Operands and result differ along `axis` only, where the result has the sum.
  }];
  let arguments = (ins Variadic<Accel_FeatureMap>:$inputs, Accel_Int:$axis);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$inputs `along` $axis" # signature;
  let hasFolder = 1;
}

def Accel_RelayoutOp : Accel_Op<"relayout", [DeclareOpInterfaceMethods<Accel_Moves, ["getSide"]>,
    DeclareOpInterfaceMethods<Accel_Channelwise, ["getPerChannelOperands"]>]> {
  let summary = "Reshapes, transposes and reshapes again";
  let description = [{
    The input is seen as `split`, its axes are ordered by `permutation`, and that is seen as the
    result's shape. With neither, it is a reshape. It may also change an integer's signedness and
    keep its bits. It brings tensors of any rank and layout to NHWC and back.

    The machine runs a relayout between maps that keeps each pixel's channels together. Any other
    is the host's on a graph input or output, and `--accel-expand` takes the rest apart.

    ```mlir
    %nhwc = accel.relayout %nchw {split = array<i64: 3, 64>, permutation = array<i64: 1, 0>}
        : (tensor<1x3x8x8xf32>) -> tensor<1x8x8x3xf32>
    ```

    - (C1) Input and result have as many elements, of one type but for signedness.
    - (C2) `permutation` permutes the axes of `split`, which has that many elements or no axis.
  }];
  let arguments = (ins Accel_Tensor:$input, DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$split,
                       DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$permutation);
  let results = (outs Accel_Tensor:$result);
  let builders = [
    OpBuilder<(ins "::mlir::Type":$type, "::mlir::Value":$input, "const Relayout &":$order)>
  ];
  let assemblyFormat = "$input" # signature;
  let extraClassDeclaration = [{
    Relayout getOrder();
    /// Whether the op goes from map to map, and keeps each pixel's channels together.
    bool movesPixelsOnly();
  }];
  let hasFolder = 1;
}

def Accel_TransposeOp : Accel_Op<"transpose", [Accel_Moves]> {
  let summary = "Swaps the lines and the channels of each image";
  let description = [{
    The matrix unit loads the input as weight tiles, and multiplies an identity by them. It takes
    the elements as integers, so every bit arrives.

    - (C1) The input is `[B, Y, 1, X]` and the result `[B, X, 1, Y]`, of one type of at most 32 bits.
  }];
  let arguments = (ins Accel_FeatureMap:$input);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input" # signature;
  let extraClassDeclaration = "Side getSide() { return Side::Machine; }";
}

def Accel_UnrollPatchesOp : Accel_Op<"unroll_patches", [Accel_Windowed]> {
  let summary = "Turns each window of pixels into the channels of one pixel";
  let description = [{
    The result's channels are `[ky][kx][channel]`, and a padded pixel holds `pad_value`. A 1x1 conv
    on the result does the work of a conv on few channels with far fewer tiles. The host runs it,
    on a graph input only.

    - (C1) The result has the input's element type, and its channels for each tap.
    - (C2) The result's size follows from the window, as in `accel.grouped_conv`.
    - (C3) An integer type holds `pad_value`.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_Ints<2, 1>:$kernel, Accel_Steps:$stride,
                       Accel_Steps:$dilation, Accel_Pad:$pad,
                       DefaultValuedAttr<Accel_Real, "0.0">:$pad_value);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input" # signature;
}

def Accel_TransferOp : Accel_Op<"transfer", [AllTypesMatch<["input", "result"]>, Accel_Moves, Accel_Channelwise]> {
  let summary = "Sends a tensor from one core to another";
  let description = [{
    ```mlir
    %halo = accel.transfer %edge from 0 to 1 : tensor<1x1x56x64xi8>
    ```

    - (C1) The cores differ, and are not negative.
  }];
  let arguments = (ins Accel_FeatureMap:$input, Accel_Int:$from, Accel_Int:$to);
  let results = (outs Accel_FeatureMap:$result);
  let assemblyFormat = "$input `from` $from `to` $to attr-dict `:` type($input)";
  let extraClassDeclaration = "Side getSide() { return Side::Machine; }";
}

def Accel_YieldOp : Accel_Op<"yield", [Terminator, ParentOneOf<["HostOp", "LayerOp"]>]> {
  let summary = "Gives the results of an `accel.host` or an `accel.layer`";
  let arguments = (ins Variadic<Accel_Tensor>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let hasVerifier = 0;
}

def Accel_LayerOp : Accel_Op<"layer", [SingleBlock, NoRegionArguments]> {
  let summary = "What the machine does in one pass over a tensor, on one core";
  let description = [{
    The body has one *root*: an op that computes, or a move. An epilogue op with
    nothing to join is a root too. The body reads its inputs from outside. Once a function has
    layers, every op outside them is the host's. A layer without a core is not placed yet, and runs
    on core 0 if it stays so.

    ```mlir
    %y = accel.layer on 1 : tensor<1x8x8x16xf32> {
      %sums = accel.grouped_conv %x, %w : (tensor<1x8x8x16xf32>, tensor<16x1x1x16xf32>) -> tensor<1x8x8x16xf32>
      %relu = accel.clamp %sums {low = 0.0, high = 6.0} : tensor<1x8x8x16xf32>
      accel.yield %relu : tensor<1x8x8x16xf32>
    }
    ```

    - (C1) The body yields the result of its last op.
    - (C2) Ahead of the root are only rescales that it takes in, and after it is its epilogue.
    - (C3) The layer of a transfer is on the core that receives.
  }];
  let arguments = (ins OptionalAttr<Accel_Int>:$core);
  let results = (outs Accel_FeatureMap:$result);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "(`on` $core^)? attr-dict `:` type($result) $region";
  let extraClassDeclaration = [{
    ::mlir::Operation *getRoot();
    /// The ops after the root.
    auto getEpilogue() {
      return ::llvm::make_range(std::next(getRoot()->getIterator()), std::prev(getBody()->end()));
    }
  }];
  let hasVerifier = 0;
  let hasRegionVerifier = 1;
  let hasFolder = 1;
}

def Accel_HostOp : Accel_Op<"host", [IsolatedFromAbove, SingleBlock]> {
  let summary = "Runs ops that the machine cannot, on the host";
  let description = [{
    The region holds tensor ops of the source's dialects. It is a barrier for the machine.

    - (C1) The region takes the op's operands, and ends in an `accel.yield` of its results.
  }];
  let arguments = (ins Variadic<Accel_Tensor>:$inputs);
  let results = (outs Variadic<Accel_Tensor>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$inputs" # signature # " $region";
}

#endif // ACCEL_PIXELOPS_TD
