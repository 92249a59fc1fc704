accel_library(AccelTransforms USES_MLIR
  AlignGroups.cpp
  ApplyPlan.cpp
  BackEnd/CutConvs.cpp
  BackEnd/OptimizeFor.cpp
  BackEnd/Regions.cpp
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
  Ledger.cpp
  LegalizeChannelMaps.cpp
  PackGroups.cpp
  Passes.cpp
  Placement.cpp
  Plan.cpp
  PlanByCost.cpp
  PlanGroups.cpp
  Pricing.cpp
  UnrollPatches.cpp
  LINK AccelDialect AccelISA AccelImport AccelToLinalg AccelToTosa
)
