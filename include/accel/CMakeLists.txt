# Generated headers.
accel_tablegen(Dialect/Accel/Ops.td Dialect/Accel/Dialect.h.inc -gen-dialect-decls)
accel_tablegen(Dialect/Accel/Ops.td Dialect/Accel/Dialect.cpp.inc -gen-dialect-defs)
accel_tablegen(Dialect/Accel/Ops.td Dialect/Accel/Ops.h.inc -gen-op-decls)
accel_tablegen(Dialect/Accel/Ops.td Dialect/Accel/Ops.cpp.inc -gen-op-defs)
accel_tablegen(Conversion/ImportPasses.td Conversion/ImportPasses.h.inc -gen-pass-decls -name ImportGenerated)
