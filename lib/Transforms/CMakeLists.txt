accel_library(AccelTransforms USES_MLIR
  ApplyPlan.cpp
  BackEnd/CutConvs.cpp
  BackEnd/OptimizeFor.cpp
  BackEnd/Regions.cpp
  BackEnd/Shortcuts.cpp
  BackEnd/Workload.cpp
  BackEnd/WorkloadSteps.cpp
  Candidates.cpp
  ChannelGraph.cpp
  ChooseLayouts.cpp
  ColorLanes.cpp
  Explain.cpp
  FoldShuffles.cpp
  GroupPasses.cpp
  HoistEpilogues.cpp
  Layout.cpp
  Ledger.cpp
  LegalizeChannelMaps.cpp
  PackPixels.cpp
  Plan.cpp
  PlanByCost.cpp
  PlanGroups.cpp
  Pricing.cpp
  UnrollPatches.cpp
  UploadOnce.cpp
  LINK AccelDialect AccelTarget AccelImport AccelToLinalg AccelToTosa
)
