# What the importers share.
accel_library(AccelImportBuilder USES_MLIR
  AdoptLayouts.cpp
  Builder.cpp
  Elementwise.cpp
  Evaluate.cpp
  Frame.cpp
  Products.cpp
  Rearrangements.cpp
  Reductions.cpp
  Simplify.cpp
  SimplifyActivations.cpp
  SimplifyAffine.cpp
  SimplifyGroups.cpp
  SimplifyNormalizations.cpp
  SimplifyWindows.cpp
  Windows.cpp
  LINK AccelDialect
)

accel_library(AccelImport USES_MLIR Normalizations.cpp Passes.cpp Scope.cpp Unroll.cpp LINK
  AccelLinalgToAccel
  AccelTosaToAccel
)
