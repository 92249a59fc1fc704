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

// The ops for declarations, host steps and instructions are made from their schemas, in Dialect.cpp.

def AccelISA_ProgramOp : AccelISA_Op<"program", !listconcat(AccelISA_HasBody, [IsolatedFromAbove])> {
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
  let arguments = (ins DictionaryAttr:$fields);
  let extraClassDeclaration = "using Struct = ::accel::isa::Program;";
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

#endif // ACCEL_ISA_OPS_TD
