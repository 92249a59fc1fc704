// The steps of `--accel-compile` that need the whole of accel.
#ifndef ACCEL_COMPILER_PASSES_TD
#define ACCEL_COMPILER_PASSES_TD

include "mlir/Pass/PassBase.td"

class ModulePass<string name> : Pass<name, "::mlir::ModuleOp">;
class FunctionPass<string name> : Pass<name, "::mlir::func::FuncOp">;

defvar noHost = Option<"noHost", "no-host", "bool", "false", "Make an op that needs the host an error">;
class SplitOptions<string modeName> {
  list<Option> all = [
    Option<"mode", modeName, "std::string", "\"auto\"", "auto, spatial, channel, switch or none">,
    Option<"objective", "objective", "std::string", "\"latency\"", "latency, energy or memory">,
    Option<"aggregation", "aggregation", "std::string", "\"auto\"", "auto, partial-sums or channel-maps">,
    Option<"switchAt", "switch-at", "std::string", "", "The first layer that `switch` splits by channels">];
}

def PrepareModel : ModulePass<"accel-prepare-model"> {
  let summary = "Leaves one function of static shapes, without calls, globals or quantised types";
  let options = [
    Option<"entry", "entry", "std::string", "", "The function to compile">,
    Option<"batch", "batch", "int64_t", "0", "The size of a dynamic batch, if not 0">,
    ListOption<"inputShapes", "input-shape", "std::string", "The shapes of the inputs with dynamic sizes">];
}

def SetTarget : ModulePass<"accel-set-target"> {
  let summary = "Stores a target in the module's attribute `accel.target`, where later passes find it";
  let options = [Option<"target", "target", "std::string", "",
                        "A built-in target or a target file; without it, the module's or ref16">];
}

def OutlineHost : FunctionPass<"accel-outline-host"> {
  let summary = "Groups the ops that the importers left into `accel.host` segments";
  let description = [{
    Each segment gets its own copy of the constants that it needs, and a remark that names its ops
    and says why the machine cannot run them. An op that the host cannot run either is an error.
  }];
  let options = [noHost];
  let dependentDialects = ["::accel::AccelDialect", "::mlir::tosa::TosaDialect"];
}

def Legalize : FunctionPass<"accel-legalize"> {
  let summary = "Rewrites the forms that no instruction has, such as a conv with a computed bias";
}

def DescribeLayers : FunctionPass<"accel-describe-layers"> {
  let summary = "Records the source's layers and their floors in `accel.source_layers`, for the statistics";
}

def Expand : FunctionPass<"accel-expand"> {
  let summary = "Writes softmaxes, norms and moves between pixels and lanes in the machine's terms";
  let description = [{
    It also turns long computations on an 8-bit value into tables, and puts tokens along the lines.
  }];
}

def ListLayouts : ModulePass<"accel-list-layouts"> {
  let summary = "Lays the function out by cost, and adds a rival that is laid out as published";
  let description = [{
    Each is what `--accel-choose-layouts` gives, with its decisions in `accel.notes`. There is no rival
    if the two are the same. A function that is placed by hand stays as it is.
  }];
  let options = [
    Option<"asPublished", "as-published", "bool", "false", "Lay the function itself out as published">,
    Option<"rival", "rival", "bool", "true", "Add the rival">];
  let dependentDialects = ["::accel::AccelDialect", "::mlir::linalg::LinalgDialect"];
}

def Fuse : FunctionPass<"accel-fuse"> {
  let summary = "Puts each op that the machine runs into an `accel.layer`, with the ops that it takes in";
}

def PartitionPass : FunctionPass<"accel-partition"> {
  let summary = "Splits each layer over the target's cores";
  let description = [{
    Replaces each layer by one for each core, on that core's part of the tensors. Each exchange is an
    `accel.transfer`. A function that came without `accel.layer` ops is given back without them, and
    each op names its core in `accel.core`. Layers are cut at whole rows of channels, so run
    `--accel-choose-layouts` first. The pass follows the cost model, where `--accel-search` times plans.
  }];
  let options = !listconcat([Option<"target", "target", "std::string", "",
      "A built-in target or a target file; without it, the module's or ref16x4">], SplitOptions<"mode">.all);
  let dependentDialects = ["::accel::AccelDialect", "::mlir::linalg::LinalgDialect"];
}

def Search : ModulePass<"accel-search"> {
  let summary = "Times layouts, partitions and schedules on the clock, and keeps the best";
  let description = "The module's functions are the layouts. The first is left, with the winner's body.";
  let options = !listconcat(SplitOptions<"partition">.all, [
    Option<"baseline", "baseline", "bool", "false", "Time the last layout fully, for the report">,
    Option<"printCandidates", "print-candidates", "bool", "false", "Print each candidate, and why it lost">]);
}

def ConvertAccelToISA : ModulePass<"convert-accel-to-isa"> {
  let summary = "Replaces a function of layers with its `accel_isa.program`";
  let description = "It takes the schedule of an `--accel-search` just before it, or else finds one.";
  let options = [noHost, Option<"printPlan", "print-plan", "bool", "false", "Print the stages and tiles">];
  let dependentDialects = ["::accel::isa_ops::AccelISADialect", "::mlir::linalg::LinalgDialect"];
}

#endif // ACCEL_COMPILER_PASSES_TD
