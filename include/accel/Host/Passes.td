// The passes of the host fallback.
#ifndef ACCEL_HOST_PASSES_TD
#define ACCEL_HOST_PASSES_TD

include "mlir/Pass/PassBase.td"

def OutlineHost : Pass<"accel-outline-host", "::mlir::func::FuncOp"> {
  let summary = "Groups the ops that the importers left into `accel.host` segments";
  let description = [{
    Each segment gets its own copy of the constants that it needs, and a remark that names its ops
    and says why the machine cannot run them. An op that the host cannot run either is an error.
  }];
  let options = [
    Option<"noHost", "no-host", "bool", "false", "Make an op that needs the host an error">
  ];
}

#endif // ACCEL_HOST_PASSES_TD
