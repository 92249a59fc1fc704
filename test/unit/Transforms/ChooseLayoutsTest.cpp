#include "accel/Transforms/ChooseLayouts.h"

#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

#include <gmock/gmock.h>

using namespace accel;
using namespace mlir;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

namespace {

class Layouts : public testing::Test {
protected:
  Layouts() {
    DialectRegistry registry;
    registry.insert<func::FuncDialect>();
    registerImportDependencies(registry);
    context.appendDialectRegistry(registry);
  }

  void parse(StringRef text) {
    module = parseSourceString<ModuleOp>(text, &context);
    ASSERT_TRUE(module);
    function = *module->getOps<func::FuncOp>().begin();
  }

  template <typename Op>
  std::vector<Op> find() {
    EXPECT_TRUE(succeeded(verify(function)));
    auto ops = function.getOps<Op>();
    return {ops.begin(), ops.end()};
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
};

/// A machine whose selects are far dearer than its tiles.
struct SlowVectorUnit : TargetCostModel {
  using TargetCostModel::TargetCostModel;
  double vectorCost(int64_t steps, ElementType) const override {
    return 100 * static_cast<double>(steps);
  }
};

} // namespace

static constexpr llvm::StringLiteral concatIntoConv = R"(
  func.func @main(%x: tensor<1x8x8x16xf32>, %u: tensor<5x1x1x16xf32>, %v: tensor<7x1x1x16xf32>,
                  %w: tensor<16x1x1x12xf32>) -> tensor<1x8x8x16xf32> {
    %a = accel.grouped_conv %x, %u : (tensor<1x8x8x16xf32>, tensor<5x1x1x16xf32>) -> tensor<1x8x8x5xf32>
    %b = accel.grouped_conv %x, %v : (tensor<1x8x8x16xf32>, tensor<7x1x1x16xf32>) -> tensor<1x8x8x7xf32>
    %c = accel.channel_map %a, %b [0 to 11]
        : (tensor<1x8x8x5xf32>, tensor<1x8x8x7xf32>) -> tensor<1x8x8x12xf32> loc("join")
    %y = accel.grouped_conv %c, %w : (tensor<1x8x8x12xf32>, tensor<16x1x1x12xf32>) -> tensor<1x8x8x16xf32>
    return %y : tensor<1x8x8x16xf32>
  })";

TEST_F(Layouts, ReportsEachDecision) {
  parse(concatIntoConv);
  std::vector<std::pair<std::string, std::string>> decisions;
  LayoutOptions options;
  options.onDecision = [&](Location loc, StringRef text) {
    decisions.emplace_back(layerName(loc), text);
  };
  ASSERT_TRUE(succeeded(chooseLayouts(function, Target(), options)));
  EXPECT_THAT(decisions, ElementsAre(Pair("join", HasSubstr("the concat takes 1 select"))));
  EXPECT_EQ(weightsOf(find<GroupedConvOp>().back()).lanes.countTiles(16), 1);
}

TEST_F(Layouts, FollowsTheUsersCostModel) {
  parse(concatIntoConv);
  SlowVectorUnit model{Target()};
  ASSERT_TRUE(succeeded(chooseLayouts(function, Target(), {.costModel = &model})));
  EXPECT_EQ(weightsOf(find<GroupedConvOp>().back()).lanes.countTiles(16), 2);
  EXPECT_TRUE(find<ShiftMatmulOp>().empty());
}

/// On 4 lanes, the machine's map has a whole row, a select and a shift. The host runs the others.
static constexpr llvm::StringLiteral threeKindsOfRow = R"(
  func.func @main(%x: tensor<1x2x2x9xf32>) -> tensor<1x2x2x2xf32> {
    %first = accel.channel_map %x [1 to 8] : (tensor<1x2x2x9xf32>) -> tensor<1x2x2x8xf32>
    %a = accel.activation tanh %first : tensor<1x2x2x8xf32>
    %b = accel.channel_map %a [4 to 7, 0, 5, 2, 7, 1, 0] {accel.core = 3}
        : (tensor<1x2x2x8xf32>) -> tensor<1x2x2x10xf32>
    %c = accel.activation tanh %b : tensor<1x2x2x10xf32>
    %last = accel.channel_map %c [9, 3] : (tensor<1x2x2x10xf32>) -> tensor<1x2x2x2xf32>
    return %last : tensor<1x2x2x2xf32>
  })";

TEST_F(Layouts, LegalizingLeavesSelectsToTheVectorUnit) {
  parse(threeKindsOfRow);
  legalizeChannelMaps(function, 4, /*useSelects=*/true);
  std::vector<ShiftMatmulOp> shifts = find<ShiftMatmulOp>();
  ASSERT_EQ(shifts.size(), 1);
  EXPECT_THAT(shifts[0].getLanes(), ElementsAre(1, 0));
  EXPECT_EQ(coreOf(shifts[0]), 3);
  std::vector<ChannelMapOp> maps = find<ChannelMapOp>();
  ASSERT_EQ(maps.size(), 3);
  EXPECT_THAT(maps[1].getLanes(), ElementsAre(4, 5, 6, 7, 0, 5, 2, 7, 8, 9));
  EXPECT_EQ(coreOf(maps[1]), 3);
}

TEST_F(Layouts, LegalizingWithoutSelectsShiftsThemToo) {
  parse(threeKindsOfRow);
  legalizeChannelMaps(function, 4, /*useSelects=*/false);
  std::vector<ShiftMatmulOp> shifts = find<ShiftMatmulOp>();
  ASSERT_EQ(shifts.size(), 1);
  EXPECT_THAT(shifts[0].getLanes(), ElementsAre(0, 5, 2, 7, 1, 0));
}
