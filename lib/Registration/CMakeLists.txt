accel_library(AccelRegistration USES_MLIR Registration.cpp LINK
  AccelDialect
  AccelHostOutline
  AccelISADialect
  AccelToLinalg
  AccelToTosa
  AccelImport
  AccelPartition
  AccelTransforms
)
