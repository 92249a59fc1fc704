// The passes that list the candidates, choose one, and turn it into a program.
#include "Steps.h"
#include "accel/Compiler/Passes.h"
#include "accel/Dialect/AccelISA/FieldAttributes.h"
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Dialect/AccelISA/Translate.h"
#include "accel/Reader/ModelReader.h"
#include "accel/Transforms/ChooseLayouts.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_CONVERTACCELTOISA
#define GEN_PASS_DEF_LISTLAYOUTS
#define GEN_PASS_DEF_SEARCH
#include "accel/Compiler/Passes.h.inc"

namespace {

/// An analysis of the module that only `--accel-search` fills in. Any other pass discards it.
struct ChosenSchedule {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ChosenSchedule)
  explicit ChosenSchedule(Operation *) {}
  std::optional<Winner> winner;
};

/// A pass on a module that has a target and up to `Most` functions, and nothing else.
template <typename Generated, size_t Most>
struct ModelPass : Generated {
  using Generated::Generated;
  ModelPass(auto options, const TargetCostModel *costs)
      : Generated(std::move(options)), costs(costs) {}
  virtual LogicalResult run(MutableArrayRef<func::FuncOp> functions, const Target &target) = 0;

  void runOnOperation() final {
    ModuleOp module = this->getOperation();
    auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
    FailureOr<Target> target = targetOf(module);
    if (functions.empty() || functions.size() > Most)
      target = emitError(module.getLoc(), "expected one function: --accel-prepare-model picks it");
    if (failed(target) || !llvm::all_of(llvm::map_range(functions, verifyPrepared), succeeded) ||
        failed(run(functions, *target)))
      this->signalPassFailure();
  }
  const TargetCostModel *costs = nullptr;
};

struct ListLayoutsPass : ModelPass<impl::ListLayoutsBase<ListLayoutsPass>, 1> {
  using ModelPass::ModelPass;

  LogicalResult layOut(func::FuncOp function, const Target &target, bool published) {
    std::vector<isa::Note> notes;
    auto note = [&](Location loc, StringRef text) {
      notes.push_back({layerName(loc), text.str()});
    };
    LogicalResult result = chooseLayouts(function, target, {published, costs, note});
    Builder builder(function);
    function->setAttr(notesAttrName, isa_ops::toAttribute(builder, notes));
    return result;
  }

  LogicalResult run(MutableArrayRef<func::FuncOp> functions, const Target &target) override {
    func::FuncOp function = functions.front();
    if (isPartitioned(function))
      return success();
    OwningOpRef<func::FuncOp> copy =
        rival && !asPublished && hasLayoutChoices(function) ? function.clone() : nullptr;
    if (failed(layOut(function, target, asPublished)) ||
        (copy && failed(layOut(*copy, target, /*published=*/true))))
      return failure();
    if (copy && !OperationEquivalence::isRegionEquivalentTo(
                    &function.getBody(), &copy->getBody(), OperationEquivalence::IgnoreLocations)) {
      copy->setName(function.getName().str() + "_as_published");
      getOperation().push_back(copy.release());
    }
    return success();
  }
};

struct SearchPass : ModelPass<impl::SearchBase<SearchPass>, 2> {
  using ModelPass::ModelPass;

  LogicalResult run(MutableArrayRef<func::FuncOp> functions, const Target &target) override {
    auto options =
        parsePartitionOptions(mode, objective, aggregation, switchAt, functions.front().getLoc());
    if (failed(options))
      return failure();
    SearchGoal goal = {options, baseline && !isPartitioned(functions.front()), costs,
                       printCandidates};
    std::optional<Winner> &winner = getAnalysis<ChosenSchedule>().winner;
    winner = searchSchedules(functions, target, goal);
    markAnalysesPreserved<ChosenSchedule>();
    if (functions.size() > 1)
      functions.back().erase();
    return success(winner.has_value());
  }
};

struct ConvertAccelToISAPass : ModelPass<impl::ConvertAccelToISABase<ConvertAccelToISAPass>, 1> {
  using ModelPass::ModelPass;
  ConvertAccelToISAPass(ConvertAccelToISAOptions options, isa::Program *result)
      : ModelPass(options), result(result) {}

  LogicalResult run(MutableArrayRef<func::FuncOp> functions, const Target &target) override {
    func::FuncOp function = functions.front();
    SmallVector<RelayoutOp> trips = findRoundTrips(function);
    for (RelayoutOp trip : trips)
      (noHost ? emitError(trip.getLoc()) : emitRemark(trip.getLoc()))
          << "the host rearranges " << trip.getInput().getType() << " as " << trip.getType()
          << ", because that moves values between pixels and lanes";
    if (noHost && !trips.empty())
      return failure();
    std::optional<Winner> winner = std::exchange(getAnalysis<ChosenSchedule>().winner, {});
    if (!winner)
      winner = searchSchedules(function, target, {});
    if (!winner)
      return failure();
    if (printPlan)
      winner->scheduler.printPlan(winner->draft, llvm::errs());
    remarkOnFloatLayers(function, winner->draft);
    llvm::Expected<isa::Program> program = winner->scheduler.finish(std::move(winner->draft));
    winner.reset();
    if (!program)
      return emitError(function.getLoc(), toString(program.takeError()));
    program->hostOps += std::ssize(trips);
    function->removeAttr(sourceLayersAttrName);
    if (Attribute notes = function->removeAttr(notesAttrName))
      if (llvm::Error error = isa_ops::fromAttribute(notes, program->notes))
        return emitError(function.getLoc(), toString(locate(notesAttrName, std::move(error))));
    if (result) {
      *result = std::move(*program);
      markAllAnalysesPreserved(); // No op has changed, so none need be verified again.
    } else {
      getOperation().getBodyRegion().takeBody(
          isa::exportToMlir(*program, getContext())->getBodyRegion());
      getOperation()->setAttrs(DictionaryAttr::get(&getContext()));
      getOperation().removeSymNameAttr();
    }
    return success();
  }
  isa::Program *result = nullptr;
};

} // namespace

std::unique_ptr<Pass> createListLayouts(ListLayoutsOptions options, const TargetCostModel *costs) {
  return std::make_unique<ListLayoutsPass>(options, costs);
}

std::unique_ptr<Pass> createSearch(SearchOptions options, const TargetCostModel *costs) {
  return std::make_unique<SearchPass>(std::move(options), costs);
}

std::unique_ptr<Pass> createConvertAccelToISA(ConvertAccelToISAOptions options,
                                              isa::Program *result) {
  return std::make_unique<ConvertAccelToISAPass>(options, result);
}

} // namespace accel
