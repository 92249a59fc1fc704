#include "accel/Diff/Diff.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Dialect/Accel/Signature.h"
#include "accel/Host/Crossing.h"
#include "accel/Host/Executable.h"
#include "accel/Host/Outline.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

#include <cmath>
#include <numeric>

using namespace mlir;

namespace accel {

static bool isArray(Value value) { return host::canCross(value.getType()); }

/// The ops that turn the model's inputs into tensors that a program could return.
static SmallVector<Operation *> findLayers(Block &body) {
  DenseSet<Value> data(llvm::from_range, body.getArguments());
  SmallVector<Operation *> layers;
  for (Operation &op : body.without_terminator()) {
    if (llvm::none_of(host::inputsOf(&op), [&](Value input) { return data.contains(input); }))
      continue;
    data.insert_range(op.getResults());
    if (!op.use_empty() && llvm::any_of(op.getResults(), isArray))
      layers.push_back(&op);
  }
  return layers;
}

/// The results of `layers` that an op after the last of them uses, the latest first.
static SmallVector<Value> liveAfter(ArrayRef<Operation *> layers) {
  Block *body = layers.back()->getBlock();
  SmallVector<Value> live;
  for (Operation *layer : llvm::reverse(layers))
    for (Value result : llvm::make_filter_range(layer->getResults(), isArray))
      if (llvm::any_of(result.getUsers(), [&](Operation *user) {
            return layers.back()->isBeforeInBlock(body->findAncestorOpInBlock(*user));
          }))
        live.push_back(result);
  return live;
}

/// A module with a copy of `model` that returns `results` instead.
static OwningOpRef<ModuleOp> returning(func::FuncOp model, ArrayRef<Value> results) {
  IRMapping mapping;
  func::FuncOp copy = model.clone(mapping);
  Operation *terminator = copy.front().getTerminator();
  terminator->setOperands(llvm::map_to_vector(results, [&](Value v) { return mapping.lookup(v); }));
  copy.removeResAttrsAttr();
  copy.setFunctionType(FunctionType::get(model.getContext(), model.getArgumentTypes(),
                                         terminator->getOperandTypes()));
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(copy.front())))
    if (isOpTriviallyDead(&op))
      op.erase();
  OwningOpRef<ModuleOp> module = ModuleOp::create(model.getLoc());
  module->push_back(copy);
  return module;
}

/// Makes each variable a constant. Its next value stays among the results.
static void startFromInitialState(func::FuncOp model) {
  auto builder = OpBuilder::atBlockBegin(&model.front());
  model.getContext()->loadDialect<tosa::TosaDialect>();
  while (countVariables(model) > 0) {
    BlockArgument variable = model.getArguments().back();
    auto initial = model.getArgAttrOfType<ElementsAttr>(variable.getArgNumber(), stateAttrName);
    variable.replaceAllUsesWith(
        tosa::ConstOp::create(builder, variable.getLoc(), variable.getType(), initial));
    std::ignore =
        model.eraseArgument(variable.getArgNumber()); // A `func.func` takes any signature.
  }
}

static func::FuncOp functionOf(ModuleOp module) { return *module.getOps<func::FuncOp>().begin(); }

using Arrays = DenseMap<Value, Array>;

static FailureOr<Arrays> runReference(func::FuncOp model, ArrayRef<Value> values,
                                      ArrayRef<ArrayView> inputs, int64_t loopLimit) {
  SmallVector<AccelHostBuffer> buffers;
  for (auto [input, argument] : llvm::zip(inputs, model.getArguments())) {
    if (input.shape != shapeOf(argument))
      return emitError(model.getLoc(), "input ")
             << argument.getArgNumber() << " is " << printArrayType(input.type, input.shape)
             << ", but the source takes " << argument.getType()
             << "; a dynamic batch is set by --batch";
    // The program has taken the input, so its type can differ only as int64 does from i48.
    buffers.push_back(bufferOf({elementTypeOf(argument), input.shape, input.data}));
  }
  std::vector<Array> results;
  for (Value value : values)
    results.push_back({elementTypeOf(value), shapeOf(value).vec(),
                       std::vector<uint8_t>(arrayBytes(elementTypeOf(value), shapeOf(value)))});
  llvm::Expected<HostExecutable> executable = HostExecutable::compile(
      serializeForHost(functionOf(*returning(model, values)).getBody()), loopLimit);
  llvm::Error error = executable ? executable->run(buffers, llvm::map_to_vector(results, bufferOf))
                                 : executable.takeError();
  if (error)
    return emitError(model.getLoc(), "cannot run the source: ") << llvm::toString(std::move(error));
  Arrays arrays;
  for (auto [value, result] : llvm::zip_equal(values, results))
    arrays[value] = std::move(result);
  return arrays;
}

static std::optional<Mismatch> compare(Value value, const Array &reference, const Array &result,
                                       double tolerance) {
  ConstantData expected{typeOf(value), reference.type, reference.data};
  ConstantData actual{typeOf(value), result.type, result.data};
  Mismatch mismatch{.elements = expected.size()};
  for (int64_t index : llvm::seq(expected.size()))
    if (std::isfinite(expected[index]))
      mismatch.magnitude = std::max(mismatch.magnitude, std::abs(expected[index]));
  double allowed = tolerance * mismatch.magnitude, largest = -1;
  for (int64_t index : llvm::seq(expected.size())) {
    double want = expected[index], got = actual[index], error = std::abs(want - got);
    // A double does not hold every i64.
    if (isFloat(reference.type)
            ? want == got || error <= allowed || (std::isnan(want) && std::isnan(got))
            : expected.integerAt(index) == actual.integerAt(index))
      continue;
    ++mismatch.wrongElements;
    if (error = std::isnan(error) ? HUGE_VAL : error; error > largest) {
      largest = error;
      mismatch.position = delinearize(index, denseStrides(shapeOf(value)));
      mismatch.expected = want;
      mismatch.actual = got;
    }
  }
  return mismatch.wrongElements > 0 ? std::optional(mismatch) : std::nullopt;
}

FailureOr<std::optional<Difference>> findDifference(func::FuncOp model, ArrayRef<ArrayView> inputs,
                                                    CompiledRun runCompiled,
                                                    const DiffOptions &options) {
  startFromInitialState(model);
  Operation *terminator = model.front().getTerminator();
  SmallVector<Value> outputs = terminator->getOperands();
  SmallVector<Operation *> layers = findLayers(model.front());
  llvm::SetVector<Value> values(llvm::from_range, outputs);
  for (Operation *layer : layers)
    values.insert_range(llvm::make_filter_range(layer->getResults(), isArray));

  // The compiled program goes first, because it explains inputs that do not fit.
  FailureOr<std::vector<Array>> actual = runCompiled(functionOf(*returning(model, outputs)));
  if (failed(actual))
    return failure();
  FailureOr<Arrays> reference =
      runReference(model, values.getArrayRef(), inputs, options.loopLimit);
  if (failed(reference))
    return failure();
  auto firstMismatch = [&](ArrayRef<Value> results) -> std::optional<Mismatch> {
    for (auto [value, array] : llvm::zip_equal(results, *actual))
      if (auto mismatch = compare(value, reference->at(value), array, options.tolerance))
        return mismatch;
    return std::nullopt;
  };
  std::optional<Mismatch> mismatch = firstMismatch(outputs);
  if (!mismatch)
    return std::optional<Difference>();

  // The first `agreeing` layers are right, and the first `differing` ones are not.
  size_t agreeing = 0, differing = layers.size();
  while (differing > agreeing + 1) {
    size_t count = std::midpoint(agreeing, differing);
    SmallVector<Value> live = liveAfter(ArrayRef(layers).take_front(count));
    actual = runCompiled(functionOf(*returning(model, live)));
    if (failed(actual))
      return failure();
    std::optional<Mismatch> earlier = firstMismatch(live);
    (earlier ? differing : agreeing) = count;
    mismatch = earlier ? earlier : mismatch;
  }
  return std::optional(Difference{layers.empty() ? terminator : layers[differing - 1], *mismatch});
}

} // namespace accel
