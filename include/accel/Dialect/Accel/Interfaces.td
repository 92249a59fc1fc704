// What an op says about itself, so that no pass needs a list of ops.
#ifndef ACCEL_INTERFACES_TD
#define ACCEL_INTERFACES_TD

include "mlir/IR/OpBase.td"

class Accel_Interface<string name, string text, list<InterfaceMethod> own = []> : OpInterface<name> {
  let cppNamespace = "::accel";
  let description = text;
  let methods = own;
}
class Accel_Method<string text, string type, string name, dag arguments = (ins), code body = ""> :
    InterfaceMethod<text, type, name, arguments, "", body>;

def Accel_Windowed : Accel_Interface<"WindowOpInterface", "Slides a window over its first operand.", [
  Accel_Method<"", "Window", "getWindow", (ins),
      "return makeWindow($_op.getKernel(), $_op.getStride(), $_op.getDilation(), $_op.getPad());">,
  Accel_Method<"", "void", "setPad", (ins "::llvm::ArrayRef<int64_t>":$pad)>]>;

def Accel_Channelwise : Accel_Interface<"ChannelwiseOpInterface",
    "Each channel of the result depends on that channel alone. Layouts pass through it.", [
  Accel_Method<"The operands whose last axis holds the channels. None if this op mixes them after all.",
      "::llvm::MutableArrayRef<::mlir::OpOperand>", "getPerChannelOperands", (ins),
      "return $_op->getOpOperands();">]>;

def Accel_Splittable : Accel_Interface<"SplittableOpInterface",
    "A box of the result's pixels can be computed alone. The defaults follow the op's window.", [
  Accel_Method<"The pixels of `operand` that `box` of the result reads, if any.", "Box", "getOperandBox",
      (ins "::mlir::OpOperand &":$operand, "const Box &":$box),
      "return boxUnderWindow($_op, operand.get(), box);">,
  Accel_Method<"Sets the attributes of `part`, a copy of this op on those pixels of each operand.",
      "void", "adaptPart", (ins "::mlir::Operation *":$part, "const Box &":$box),
      "padPart($_op, part, box);">]>;

def Accel_Computes : Accel_Interface<"ComputeOpInterface", "Does a layer's main arithmetic.", [
  Accel_Method<"The layer's kind in the statistics.", "::llvm::StringRef", "getLayerKind">,
  Accel_Method<"False if the result has yet to be truncated when an epilogue would see it.",
      "bool", "takesEpilogue", (ins), "return true;">]>;

def Accel_Epilogue : Accel_Interface<"EpilogueOpInterface",
    "Can finish the op that gives its first operand, in the same instruction.", [
  Accel_Method<"The steps of an epilogue come in rising order of this.", "int", "getPosition">]>;

def Accel_MapsChannels : Accel_Interface<"ChannelMapOpInterface", "Is a channel map.", [
  Accel_Method<"", "ChannelMap", "getChannelMap">]>;

def Accel_Moves : Accel_Interface<"MoveOpInterface", "Only rearranges values, as it can a constant's.", [
  Accel_Method<"Who can run it.", "Side", "getSide", (ins), "return Side::Either;">]>;

#endif // ACCEL_INTERFACES_TD
