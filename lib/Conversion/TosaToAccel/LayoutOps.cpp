// Imports TOSA's data layout ops, gathers and scatters at constant indices, and resizes.
#include "Patterns.h"

#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"

using namespace mlir;

namespace accel {

static std::optional<SmallVector<int64_t>> getShapeValues(Value shape) {
  SmallVector<int64_t> values;
  if (!tosa::getConstShapeValues(shape.getDefiningOp(), values))
    return std::nullopt;
  return values;
}

static SmallVector<int32_t> tabulate(int64_t count, function_ref<int64_t(int64_t)> indexAt) {
  return llvm::map_to_vector(llvm::seq(count),
                             [&](int64_t i) { return static_cast<int32_t>(indexAt(i)); });
}

static Imported importIdentity(tosa::IdentityOp op, ImportBuilder &) { return op.getInput1(); }

static Imported importReshape(tosa::ReshapeOp op, ImportBuilder &builder) {
  return builder.reshape(op.getInput1(), shapeOf(op));
}

static Imported importTranspose(tosa::TransposeOp op, ImportBuilder &builder) {
  return builder.transpose(op.getInput1(), llvm::to_vector_of<int64_t>(op.getPerms()));
}

static Imported importConcat(tosa::ConcatOp op, ImportBuilder &builder) {
  return builder.concat(op.getInput1(), op.getAxis());
}

static Imported importReverse(tosa::ReverseOp op, ImportBuilder &builder) {
  if (op.getAxis() >= shapeOf(op).size())
    return "has no such axis";
  int64_t size = shapeOf(op)[op.getAxis()];
  return builder.gather(op.getInput1(), op.getAxis(),
                        tabulate(size, [&](int64_t i) { return size - 1 - i; }));
}

static Imported importSlice(tosa::SliceOp op, ImportBuilder &builder) {
  std::optional<SmallVector<int64_t>> starts = getShapeValues(op.getStart());
  auto fits = [](int64_t start, int64_t size, int64_t whole) {
    return start >= 0 && start <= whole - size;
  };
  if (!starts || !llvm::all_of_zip(*starts, shapeOf(op), shapeOf(op.getInput1()), fits))
    return "does not start at a constant place within its input";
  return builder.slice(op.getInput1(), *starts, shapeOf(op));
}

static Imported importTile(tosa::TileOp op, ImportBuilder &builder) {
  if (!llvm::all_of_zip(shapeOf(op), shapeOf(op.getInput1()),
                        [](int64_t result, int64_t input) { return result % input == 0; }))
    return "does not repeat its whole input";
  return builder.tile(op.getInput1(), shapeOf(op));
}

static Imported importPad(tosa::PadOp op, ImportBuilder &builder) {
  std::optional<SmallVector<int64_t>> padding = getShapeValues(op.getPadding());
  std::optional<double> value = getSplatValue(op.getPadConst());
  if (!padding || !value || !llvm::all_of(*padding, llvm::isInt<32>))
    return "the padding and its value are not constants";
  std::array<SmallVector<int64_t>, 2> sides;
  for (auto [index, size] : llvm::enumerate(*padding))
    sides[index % 2].push_back(size);
  return builder.pad(op.getInput1(), sides[0], sides[1], *value);
}

/// Each batch's indices, if they are constants and all in `[0, end)`.
static std::optional<SmallVector<SmallVector<int32_t>>> getIndices(Value indices, int64_t end) {
  std::optional<ConstantData> data = getConstantData(indices);
  if (!data || llvm::any_of(data->values(), [&](double index) {
        return index < 0 || index >= static_cast<double>(end);
      }))
    return std::nullopt;
  int64_t count = channelsOf(indices);
  return llvm::map_to_vector(llvm::seq(shapeOf(indices).front()), [&](int64_t batch) {
    return tabulate(count,
                    [&](int64_t i) { return static_cast<int64_t>((*data)[batch * count + i]); });
  });
}

static Value gatherBatches(ImportBuilder &builder, Value values,
                           ArrayRef<SmallVector<int32_t>> indices) {
  if (llvm::all_equal(indices))
    return builder.gather(values, 1, indices.front());
  // One gather on the batches laid end to end.
  ArrayRef<int64_t> shape = shapeOf(values);
  int64_t count = std::ssize(indices.front());
  SmallVector<int32_t> flat = tabulate(shape[0] * count, [&](int64_t i) {
    return i / count * shape[1] + indices[i / count][i % count];
  });
  Value rows = builder.reshape(values, {shape[0] * shape[1], shape[2]});
  return builder.reshape(builder.gather(rows, 0, flat), {shape[0], count, shape[2]});
}

static Imported importGather(tosa::GatherOp op, ImportBuilder &builder) {
  auto indices = getIndices(op.getIndices(), shapeOf(op.getValues())[1]);
  if (!indices)
    return "the indices are not constants within the input";
  return gatherBatches(builder, op.getValues(), *indices);
}

static Imported importScatter(tosa::ScatterOp op, ImportBuilder &builder) {
  int64_t size = shapeOf(op.getValuesIn())[1];
  auto indices = getIndices(op.getIndices(), size);
  if (!indices)
    return "the indices are not constants within the input";
  for (SmallVector<int32_t> &targets : *indices) {
    SmallVector<int32_t> sources = tabulate(size, std::identity());
    for (auto [update, target] : llvm::enumerate(targets))
      sources[target] = static_cast<int32_t>(size + update);
    targets = sources;
  }
  return gatherBatches(builder, builder.concat({op.getValuesIn(), op.getInput()}, 1), *indices);
}

namespace {
/// Where a resize samples one axis: between two pixels, `remainder / unit` of the way.
struct Samples {
  SmallVector<int32_t> before;
  SmallVector<int32_t> after;
  SmallVector<int32_t> remainder;
  int64_t unit = 1;
};
} // namespace

static Samples sample(int64_t input, int64_t output, int64_t unit, int64_t step, int64_t offset) {
  auto neighbour = [&](int64_t side) {
    return tabulate(output, [&](int64_t i) {
      return std::clamp<int64_t>(llvm::divideFloorSigned(i * step + offset, unit) + side, 0,
                                 input - 1);
    });
  };
  return {neighbour(0), neighbour(1),
          tabulate(output, [&](int64_t i) { return llvm::mod(i * step + offset, unit); }), unit};
}

static Value pickNearest(ImportBuilder &builder, Value input, int64_t axis,
                         const Samples &samples) {
  return builder.gather(input, axis, tabulate(std::ssize(samples.before), [&](int64_t i) {
                          return 2 * samples.remainder[i] >= samples.unit ? samples.after[i]
                                                                          : samples.before[i];
                        }));
}

/// Integers are not divided by the unit, so one axis after the other is exact.
static Value interpolate(ImportBuilder &builder, Value input, int64_t axis, const Samples &samples,
                         Type element) {
  SmallVector<int64_t> shape(4, 1);
  shape[axis] = std::ssize(samples.before);
  auto unit = static_cast<double>(samples.unit);
  auto weighted = [&](bool after) {
    auto weights = llvm::map_to_vector(samples.remainder, [&](double remainder) {
      return (after ? remainder : unit - remainder) / (element.isFloat() ? unit : 1);
    });
    Value pixels = builder.gather(input, axis, after ? samples.after : samples.before);
    return builder.elementwise(ElementwiseKind::Mul,
                               {pixels, builder.constant(shape, element, weights)});
  };
  return builder.elementwise(ElementwiseKind::Add, {weighted(false), weighted(true)});
}

static Imported importResize(tosa::ResizeOp op, ImportBuilder &builder) {
  auto scale = getShapeValues(op.getScale()), offset = getShapeValues(op.getOffset());
  if (!scale || !offset || !llvm::all_of(*offset, llvm::isInt<24>) ||
      !llvm::all_of(*scale, [](int64_t value) { return value > 0 && llvm::isInt<24>(value); }))
    return "the scale and the offset are not constants of a usual size";
  Type from = elementOf(op.getInput()), to = elementOf(op.getOutput());
  bool nearest = op.getMode() == tosa::ResizeMode::NEAREST_NEIGHBOR;
  if (nearest || from.isFloat() ? from != to : !from.isSignlessInteger(8) || !to.isInteger(32))
    return "the vector unit does not interpolate these types";
  Value value = op.getInput();
  for (int64_t axis : {1, 2}) {
    Samples samples = sample(shapeOf(value)[axis], shapeOf(op)[axis], (*scale)[2 * axis - 2],
                             (*scale)[2 * axis - 1], (*offset)[axis - 1]);
    value = nearest ? pickNearest(builder, value, axis, samples)
                    : interpolate(builder, value, axis, samples, to);
  }
  return value;
}

void addLayoutImports(TosaImports &imports) {
  addImport(imports, importConcat);
  addImport(imports, importGather);
  addImport(imports, importIdentity);
  addImport(imports, importPad);
  addImport(imports, importReshape);
  addImport(imports, importResize);
  addImport(imports, importReverse);
  addImport(imports, importScatter);
  addImport(imports, importSlice);
  addImport(imports, importTile);
  addImport(imports, importTranspose);
}

} // namespace accel
