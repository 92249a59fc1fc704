accel_library(AccelRegistration USES_MLIR Registration.cpp LINK
  AccelDialect
  AccelISADialect
  AccelToLinalg
  AccelToTosa
  AccelImport
)
