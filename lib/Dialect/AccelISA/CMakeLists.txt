accel_library(AccelISADialect USES_MLIR
  Dialect.cpp
  Export.cpp
  FieldAttributes.cpp
  FieldSyntax.cpp
  Import.cpp
  LINK AccelISA
)
