// The `accel_isa` dialect: a program as text.
#ifndef ACCEL_ISA_OPS_TD
#define ACCEL_ISA_OPS_TD

include "mlir/IR/OpBase.td"

def AccelISA_Dialect : Dialect {
  let name = "accel_isa";
  let cppNamespace = "::accel::isa_ops";
  let summary = "The instructions of the reference machine, for people to read and write";
  let description = [{
    An op holds the fields of one struct of `accel/ISA/Program.h`, as `name = value` in
    parentheses. A field that has its default is left out. A value is a number, `true` or `false`,
    a keyword, a string, `{fields}` or `[values]`. In a list, `0 to 3` stands for `0, 1, 2, 3`
    and `3 x -1` for `-1, -1, -1`. `contents` takes dense elements.

    Cores, devices, tensors, layers and host programs are known by their number, from 0 in the order
    of their ops. docs/isa-fields.md lists every field.
  }];
}

class AccelISA_Op<string mnemonic, list<Trait> traits> : Op<AccelISA_Dialect, mnemonic, traits>;

defvar AccelISA_HasBody = [SingleBlock, NoTerminator, NoRegionArguments];

// An op that stands for the struct `accel::isa::<struct>`.
class AccelISA_StructOp<string mnemonic, string struct, list<Trait> traits> :
    AccelISA_Op<mnemonic, traits> {
  let arguments = (ins DictionaryAttr:$fields);
  let assemblyFormat = "`` custom<Fields>($fields) attr-dict";
  let hasVerifier = 1;
  let extraClassDeclaration = "using Struct = ::accel::isa::" # struct # ";";
  let extraClassDefinition = "::llvm::LogicalResult $cppClass::verify() { return verifyFields(*this); }";
}

class AccelISA_DeclarationOp<string mnemonic, string struct> :
    AccelISA_StructOp<mnemonic, struct, [HasParent<"ProgramOp">]>;

class AccelISA_HostStepOp<string mnemonic, string struct> :
    AccelISA_StructOp<mnemonic, struct, [HasParent<"PhaseOp">]>;

class AccelISA_InstructionOp<string mnemonic, string struct> :
    AccelISA_StructOp<mnemonic, struct, [HasParent<"CoreOp">]> {
  let arguments = (ins DictionaryAttr:$fields, OptionalAttr<I32Attr>:$layer);
  let assemblyFormat = "`` custom<Fields>($fields) (`layer` $layer^)? attr-dict";
}

//===-- Structure ---------------------------------------------------------------------------===//

def AccelISA_ProgramOp :
    AccelISA_StructOp<"program", "Program", !listconcat(AccelISA_HasBody, [IsolatedFromAbove])> {
  let summary = "A whole program";
  let description = [{
    `target` is a built-in target's name, or the text of a target file. `inputs` and `outputs` list
    tensors. Without `dram_bytes`, each device has the DRAM up to the last byte that is used.
    The op verifies if the program passes every check that is made on a program file. A program
    within a program is one of its host programs.

    ```mlir
    accel_isa.program(target = "{base: ref16, devices: 2}", inputs = [0], outputs = [1]) { ... }
    ```
  }];
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = "`` custom<Fields>($fields) attr-dict-with-keyword $bodyRegion";
  let hasRegionVerifier = 1;
}

def AccelISA_PhaseOp :
    AccelISA_Op<"phase", !listconcat(AccelISA_HasBody, [HasParent<"ProgramOp">])> {
  let summary = "The host's steps, and then the code of the cores";
  let description = [{
    A phase starts when the one before it has finished on every core. Memories keep their contents.
  }];
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = "attr-dict-with-keyword $bodyRegion";
}

def AccelISA_CoreOp : AccelISA_Op<"core", !listconcat(AccelISA_HasBody, [HasParent<"PhaseOp">])> {
  let summary = "The instructions of one core in one phase";
  let arguments = (ins I32Attr:$index);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = "$index attr-dict-with-keyword $bodyRegion";
}

def AccelISA_TensorOp : AccelISA_DeclarationOp<"tensor", "HostTensor"> {
  let summary = "An array in the host's memory";
  let description = "Example: `accel_isa.tensor(type = i8, shape = [1, 4, 4, 16])`";
}

def AccelISA_ConstantOp : AccelISA_DeclarationOp<"constant", "Constant"> {
  let summary = "Bytes that are in a device's DRAM at cycle 0";
  let description = [{
    Example: `accel_isa.constant(address = 256, contents = dense<1> : tensor<16xi32>)`
  }];
}

def AccelISA_LayerOp : AccelISA_DeclarationOp<"layer", "Layer"> {
  let summary = "A layer of the source model, which instructions name for the statistics";
}

def AccelISA_NoteOp : AccelISA_DeclarationOp<"note", "Note"> {
  let summary = "A decision of the compiler, for the report";
}

def AccelISA_MemorySampleOp : AccelISA_DeclarationOp<"memory_sample", "MemorySample"> {
  let summary = "The most scratchpad bytes that a core holds while a layer runs";
}

//===-- The host's steps --------------------------------------------------------------------===//

def AccelISA_HostCopyOp : AccelISA_HostStepOp<"host_copy", "HostCopy"> {
  let summary = "Copies strided elements from one host tensor to another";
}

def AccelISA_UploadOp : AccelISA_HostStepOp<"upload", "Upload"> {
  let summary = "Writes an NHWC tensor to DRAM as rows, with filler and unrolled patches";
}

def AccelISA_DownloadOp : AccelISA_HostStepOp<"download", "Download"> {
  let summary = "Reads rows from DRAM into an NHWC tensor";
  let description = "Example: `accel_isa.download(tensor = 1, width = 4, lanes = [0 to 9, 6 x -1])`";
}

def AccelISA_HostCallOp : AccelISA_HostStepOp<"host_call", "HostCall"> {
  let summary = "Runs tensor ops that the machine cannot";
}

//===-- Instructions ------------------------------------------------------------------------===//

def AccelISA_MatmulOp : AccelISA_InstructionOp<"matmul", "Matmul"> {
  let summary = "Matrix unit: a block of a convolution, into the accumulators";
}

def AccelISA_DrainOp : AccelISA_InstructionOp<"drain", "Drain"> {
  let summary = "Drain: accumulator rows through the epilogue to the scratchpad";
}

def AccelISA_DepthwiseOp : AccelISA_InstructionOp<"depthwise", "Depthwise"> {
  let summary = "Vector unit: a depthwise convolution";
}

def AccelISA_PoolOp : AccelISA_InstructionOp<"pool", "Pool"> {
  let summary = "Vector unit: the maximum, minimum, sum or average of a window";
}

def AccelISA_ElementwiseOp : AccelISA_InstructionOp<"elementwise", "Elementwise"> {
  let summary = "Vector unit: one element-wise operation";
}

def AccelISA_SelectLanesOp : AccelISA_InstructionOp<"select_lanes", "SelectLanes"> {
  let summary = "Vector unit: a select by a constant lane mask";
}

def AccelISA_LoadOp : AccelISA_InstructionOp<"load", "Load"> {
  let summary = "DMA from DRAM to the scratchpad";
  let description = [{
    ```mlir
    accel_isa.load(output = {address = 512, row_stride = 16}, block = {rows = 4},
                   input = {memory = dram, row_stride = 16}) layer 0
    ```
  }];
}

def AccelISA_StoreOp : AccelISA_InstructionOp<"store", "Store"> {
  let summary = "DMA from the scratchpad to DRAM";
}

def AccelISA_SendOp : AccelISA_InstructionOp<"send", "Send"> {
  let summary = "Link: rows to another core";
}

def AccelISA_ReceiveOp : AccelISA_InstructionOp<"receive", "Receive"> {
  let summary = "Link: the rows of another core's matching send";
}

#endif // ACCEL_ISA_OPS_TD
