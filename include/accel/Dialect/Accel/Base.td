// The `accel` dialect, and the constraints that its ops share.
#ifndef ACCEL_BASE_TD
#define ACCEL_BASE_TD

include "accel/Dialect/Accel/Interfaces.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Accel_Dialect : Dialect {
  let name = "accel";
  let cppNamespace = "::accel";
  let summary = "Tensor ops for accelerators that work on fixed rows of channels";
  let description = [{
    Feature maps are NHWC tensors of static shape, and their last axis runs along the machine's
    lanes. A lane may hold *filler*: an unspecified value that reaches no result. Integer ops
    equal their TOSA 1.0 counterparts bit for bit. Constants are `arith.constant`.

    `--accel-fuse` puts each op that the machine runs into an `accel.layer`, which names its core.
    To place ops by hand, give them the attribute `accel.core`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let hasConstantMaterializer = 1;
  let useDefaultAttributePrinterParser = 1;
}

class Accel_Op<string mnemonic, list<Trait> traits = []> :
    Op<Accel_Dialect, mnemonic, !listconcat(traits, [Pure])> {
  let hasVerifier = 1;
  // The end of every op's assembly format.
  string signature = " attr-dict `:` functional-type(operands, results)";
}

def Accel_Element : Type<CPred<"::accel::elementTypeOf($_self).has_value()">,
                         "i1, i8, i16, i32, i48, i64, ui8, ui16, f16, bf16 or f32">;
def Accel_Tensor : StaticShapeTensorOf<[Accel_Element]>;
class Accel_TensorOfRank<int rank> :
    RankedTensorOf<[Accel_Element], [HasAnyRankOfPred<[rank]>, HasStaticShapePred],
                   rank # "D statically shaped tensor">;
def Accel_FeatureMap : Accel_TensorOfRank<4>;
def Accel_PerChannel : Accel_TensorOfRank<1>;

// An enumeration of accel/Support/Operations.h, which the ISA shares without MLIR.
class Accel_Enum<string type, string text> : EnumInfo<type, text, [], 8> {
  let cppNamespace = "::accel";
}
class Accel_EnumAttr<string type, string name> : EnumAttr<Accel_Dialect, Accel_Enum<type, name>, name> {
  let description = "";
  let assemblyFormat = "`<` custom<Enumerator>($value) `>`";
}
def Accel_PoolKind : Accel_EnumAttr<"PoolKind", "pool_kind">;
def Accel_ElementwiseKind : Accel_EnumAttr<"ElementwiseKind", "elementwise_kind">;
def Accel_ActivationKind : Accel_EnumAttr<"Activation", "activation_kind">;

def Accel_Int : TypedSignlessIntegerAttrBase<I64, "int64_t", "64-bit integer"> {
  let convertFromStorage = "$_self.getInt()";
}

def Accel_Real : FloatAttrBase<F64, "64-bit float"> {
  let returnType = "double";
  let convertFromStorage = "$_self.getValueAsDouble()";
}

class Accel_Ints<int count, int least> : ConfinedAttr<DenseI64ArrayAttr, [
    DenseArrayCount<count>,
    AttrConstraint<CPred<"::llvm::all_of(::llvm::cast<::mlir::DenseI64ArrayAttr>($_self)"
                         ".asArrayRef(), [](int64_t v) { return v >= " # least #
                         " && v < (1 << 24); })">,
                   "each at least " # least # " and under 2^24">]>;

def Accel_Steps : DefaultValuedAttr<Accel_Ints<2, 1>, "::llvm::ArrayRef<int64_t>({1, 1})">;
def Accel_Pad : DefaultValuedAttr<Accel_Ints<4, 0>, "::llvm::ArrayRef<int64_t>({0, 0, 0, 0})">;
def Accel_Zero : DefaultValuedAttr<Accel_Int, "0">;
def Accel_One : DefaultValuedAttr<ConfinedAttr<Accel_Int, [IntPositive]>, "1">;

#endif // ACCEL_BASE_TD
