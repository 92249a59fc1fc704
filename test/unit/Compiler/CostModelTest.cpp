// A user's cost model steers the partition and the stages, and changes no rule of the machine.
#include "accel/Compiler/Compiler.h"
#include "accel/Dialect/Accel/Queries.h"

#include <gmock/gmock.h>

using namespace accel;
using namespace mlir;

namespace {

constexpr llvm::StringLiteral twoConvs = R"(
  func.func @main(%x: tensor<1x32x32x64xf32>) -> tensor<1x32x32x64xf32> {
    %w = arith.constant dense<0.5> : tensor<64x3x3x64xf32>
    %a = accel.grouped_conv %x, %w {pad = array<i64: 1, 1, 1, 1>}
        : (tensor<1x32x32x64xf32>, tensor<64x3x3x64xf32>) -> tensor<1x32x32x64xf32>
    %b = accel.grouped_conv %a, %w {pad = array<i64: 1, 1, 1, 1>}
        : (tensor<1x32x32x64xf32>, tensor<64x3x3x64xf32>) -> tensor<1x32x32x64xf32>
    return %b : tensor<1x32x32x64xf32>
  })";

struct Outcome {
  int transfers = 0;
  size_t instructions = 0;
};

Outcome compile(const CompileOptions &options) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  Model model = readModel(llvm::MemoryBuffer::getMemBuffer(twoConvs), context).value_or(Model());
  isa::Program program = compileFunction(model.entry, options).value_or(isa::Program());
  Outcome outcome;
  model.entry.walk([&](TransferOp) { ++outcome.transfers; });
  for (const isa::Phase &phase : program.phases)
    for (const auto &core : phase.cores)
      outcome.instructions += core.size();
  EXPECT_GT(outcome.instructions, 0U);
  return outcome;
}

struct DearLinks : TargetCostModel {
  using TargetCostModel::TargetCostModel;
  double linkTime(const Link &link, int64_t bytes) const override {
    return 1e6 * TargetCostModel::linkTime(link, bytes);
  }
};

TEST(CostModel, DearLinksMakeThePartitionRecomputeItsHalos) {
  CompileOptions options = {llvm::cantFail(loadTarget("ref16x4"))};
  options.partition.mode = PartitionMode::Spatial;
  EXPECT_GT(compile(options).transfers, 0);
  DearLinks costs(options.target);
  options.costModel = &costs;
  EXPECT_EQ(compile(options).transfers, 0);
}

struct PerfectOverlap : TargetCostModel {
  using TargetCostModel::TargetCostModel;
  double exposed(double, double) const override { return 0; }
};

TEST(CostModel, WithPerfectOverlapStagesNeedFewerStripes) {
  CompileOptions options = {llvm::cantFail(loadTarget("ref16"))};
  // For latency, the clock would choose among several styles of plan.
  options.partition.objective = Objective::Energy;
  size_t usual = compile(options).instructions;
  PerfectOverlap costs(options.target);
  options.costModel = &costs;
  EXPECT_LT(compile(options).instructions, usual);
}

} // namespace
