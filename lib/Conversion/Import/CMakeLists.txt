accel_library(AccelNormalizations USES_MLIR Normalizations.cpp)

# What the importers share.
accel_library(AccelImportBuilder USES_MLIR
  AdoptLayouts.cpp
  Builder.cpp
  Elementwise.cpp
  Evaluate.cpp
  Frame.cpp
  Products.cpp
  Rearrangements.cpp
  Simplify.cpp
  SimplifyActivations.cpp
  SimplifyAffine.cpp
  SimplifyGroups.cpp
  SimplifyWindows.cpp
  Windows.cpp
  LINK AccelDialect
)

accel_library(AccelImport USES_MLIR Passes.cpp Scope.cpp LINK
  AccelLinalgToAccel
  AccelTosaToAccel
)
