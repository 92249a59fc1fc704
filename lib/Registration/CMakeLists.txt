accel_library(AccelRegistration USES_MLIR Pipelines.cpp Registration.cpp LINK
  AccelDialect
  AccelHostOutline
  AccelISADialect
  AccelToLinalg
  AccelToTosa
  AccelImport
  AccelPartition
  AccelTransforms
)
