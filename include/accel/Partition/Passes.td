#ifndef ACCEL_PARTITION_PASSES_TD
#define ACCEL_PARTITION_PASSES_TD

include "mlir/Pass/PassBase.td"

def PartitionPass : Pass<"accel-partition", "::mlir::func::FuncOp"> {
  let summary = "Splits each layer over the target's cores";
  let description = [{
    Replaces each layer by one op for each core, on that core's part of the tensors. Every op names
    its core in `accel.core`, and each exchange is an `accel.transfer`. Layers are cut at whole
    rows of channels, so run `--accel-choose-layouts` first.

    The pass follows its cost model. `accel-compile` also schedules a few plans and takes the best.
  }];
  let options = [
    Option<"target", "target", "std::string", "\"ref16x4\"", "A built-in target or a target file">,
    Option<"mode", "mode", "std::string", "\"auto\"", "auto, spatial, channel, switch or none">,
    Option<"objective", "objective", "std::string", "\"latency\"", "latency, energy or memory">,
    Option<"aggregation", "aggregation", "std::string", "\"auto\"",
           "auto, partial-sums or channel-maps">,
    Option<"switchAt", "switch-at", "std::string", "",
           "The first layer that the mode `switch` splits by channels">,
  ];
}

#endif // ACCEL_PARTITION_PASSES_TD
