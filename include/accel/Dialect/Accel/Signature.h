// What the attributes of a function say about the program that it becomes.
#ifndef ACCEL_DIALECT_ACCEL_SIGNATURE_H
#define ACCEL_DIALECT_ACCEL_SIGNATURE_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace accel {

// Of an argument or a result.

/// A string: the model's name for it.
inline constexpr llvm::StringLiteral nameAttrName = "accel.name";
/// A float and an integer: an element `q` stands for `scale * (q - zero_point)`.
inline constexpr llvm::StringLiteral scaleAttrName = "accel.scale",
                                     zeroPointAttrName = "accel.zero_point";
/// The initial value of a variable. Variables are the last arguments, and as many of the last
/// results are their values for the next run.
inline constexpr llvm::StringLiteral stateAttrName = "accel.state";

// Of the function.

/// A unit attribute: the model combines the entries along a first axis whose size was open.
inline constexpr llvm::StringLiteral combinesEntriesAttrName = "accel.combines_entries";

inline unsigned countVariables(mlir::FunctionOpInterface function) {
  unsigned inputs = function.getNumArguments();
  while (inputs > 0 && function.getArgAttr(inputs - 1, stateAttrName))
    --inputs;
  return function.getNumArguments() - inputs;
}

/// The arguments that are no variables.
inline mlir::Block::BlockArgListType givenInputsOf(mlir::FunctionOpInterface function) {
  return function.getArguments().drop_back(countVariables(function));
}

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_SIGNATURE_H
