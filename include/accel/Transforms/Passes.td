// The passes that lay channels out.
#ifndef ACCEL_TRANSFORMS_PASSES_TD
#define ACCEL_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

// A pass that starts with an import.
class ChannelPass<string name> : Pass<name> {
  let dependentDialects = ["::accel::AccelDialect", "::mlir::linalg::LinalgDialect"];
}

def OptimizeFor : Pass<"accel-optimize-for"> {
  let summary = "Rewrites TOSA or linalg so that another compiler's code for it is faster";
  let description = [{
    A profile says what that compiler's back end pays for. By it, the pass merges or cuts the groups
    of each conv, folds shuffles into weights or makes them convs, and pads tensors, splits and
    concats, wherever that is cheaper. The result is in the profile's dialect, and has the same
    values. `--accel-optimize-for=ethos-u85` is short for `--accel-optimize-for="profile=ethos-u85"`.
  }];
  let options = [
    Option<"profile", "profile", "std::string", "\"ethos-u85\"",
           "ethos-u85, ethos-u85-sram, ethos-u55, iree-cpu, or a profile file">,
    Option<"assumeFinite", "assume-finite", "bool", "false",
           "Assume that no float is Inf or NaN, so that groups of floats may be merged">,
  ];
}

def AlignGroups : ChannelPass<"accel-align-groups"> {
  let summary = "Pads each group of a grouped conv to a multiple of the alignment";
  let description = [{
    The padding goes into the weights of the convs before and after, through any per-channel ops
    between them. An `accel.channel_map` adds or strips it only where no conv can: at the function's
    boundary, at a foreign op, in a concat, slice or shuffle, and between convs whose groups
    conflict. Depthwise convs take their neighbours' layout.

    `--accel-align-groups=16` is short for `--accel-align-groups="alignment=16"`. Like the other
    channel passes, it first imports TOSA and linalg, and `--remarks-filter=accel-layouts` shows
    what it did.
  }];
  let options = [
    Option<"alignment", "alignment", "int64_t", "16", "Each group's width becomes a multiple of this">,
    Option<"sides", "sides", "::accel::ConvSides", "::accel::ConvSides::Both",
           "The sides of each grouped conv to align",
           [{::llvm::cl::values(
             clEnumValN(::accel::ConvSides::Input, "input", "The input channels"),
             clEnumValN(::accel::ConvSides::Output, "output", "The output channels"),
             clEnumValN(::accel::ConvSides::Both, "both", "Both"))}]>,
  ];
}

def PackGroups : ChannelPass<"accel-pack-groups"> {
  let summary = "Lets narrow groups share a weight tile";
  let description = [{
    Where two or more groups of a conv fit a row, as many as fit become one group of a whole row.
    Any filler goes into the neighbouring convs, as in `--accel-align-groups`. Wider groups stay as
    they are. `--accel-pack-groups=16` is short for `--accel-pack-groups="lanes=16"`.
  }];
  let options = [Option<"lanes", "lanes", "int64_t", "16", "The lanes in a row">];
}

def FoldShuffles : ChannelPass<"accel-fold-shuffles"> {
  let summary = "Folds rotations and channel shuffles into weights";
  let description = [{
    Shuffles in a row become one, or cancel. A shuffle then moves through per-channel ops, and into
    the weights of the convs after it or else of those before it, if fewer shuffles remain and
    every grouped conv keeps its groups. A rotation that stays becomes an `accel.cyclic_shuffle`.
  }];
}

def ChooseLayouts : ChannelPass<"accel-choose-layouts"> {
  let summary = "Chooses every tensor's channel layout by its cost on a target";
  let description = [{
    Weighs padding, packing, folding and the choice of lanes over the whole function, and has the
    host unroll the patches of a conv on a graph input where that is cheaper. Afterwards, among the
    ops that the machine runs, only an `accel.shift_matmul` moves a value to another lane, or an
    `accel.cyclic_shuffle` on a target with a shift circuit.
  }];
  let options = [
    Option<"target", "target", "std::string", "",
           "A built-in target or a target file; without it, the module's or ref16">,
    Option<"asPublished", "as-published", "bool", "false",
           "Pad every group and use shift matrices for every unaligned map, as -O0 does">,
  ];
}

#endif // ACCEL_TRANSFORMS_PASSES_TD
