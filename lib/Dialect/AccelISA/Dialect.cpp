// Registers the dialect, and holds the ops' generated code.
#include "accel/Dialect/AccelISA/Ops.h"

#include "FieldAttributes.h"
#include "FieldSyntax.h"

#include "accel/Dialect/AccelISA/Dialect.cpp.inc"

namespace accel::isa_ops {

void AccelISADialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "accel/Dialect/AccelISA/Ops.cpp.inc"
      >();
}

template <typename Op>
static mlir::LogicalResult verifyFields(Op op) {
  typename Op::Struct value;
  return readFields(op, value);
}

} // namespace accel::isa_ops

#define GET_OP_CLASSES
#include "accel/Dialect/AccelISA/Ops.cpp.inc"
