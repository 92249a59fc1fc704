// The ops that read or write at positions that a tensor holds, or that find positions.
#include "Node.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel::onnx {

/// Positions along an axis of `size` as i32, counted from its start. One that is out of bounds
/// stays so.
static Value fromStart(OnnxNode &n, Value indices, int64_t size) {
  indices = n.select(n.greater(0.0, indices), n.add(indices, static_cast<double>(size)), indices);
  return n.cast(n.limit(indices, INT32_MIN, INT32_MAX), n.integerType(32));
}

static Results lowerGather(OnnxNode &n) {
  int64_t axis = n.axis(), size = shapeOf(n[0])[axis];
  std::optional<ConstantData> data = getConstantData(n[1]);
  if (!data)
    return n.gather(n[0], axis, fromStart(n, n[1], size));
  Shape indices;
  for (int64_t index : llvm::seq(data->size())) {
    if (data->integerAt(index) < -size || data->integerAt(index) >= size)
      return "an index is out of bounds";
    indices.push_back(llvm::mod(data->integerAt(index), size));
  }
  return n.reshape(n.gather(n[0], axis, indices), n.resultShape());
}

static Value toIndex(ImplicitLocOpBuilder &b, Value integer) {
  return arith::IndexCastOp::create(b, b.getIndexType(), integer);
}

static SmallVector<Value> loopIndices(ImplicitLocOpBuilder &b, Ints loops) {
  return llvm::map_to_vector(
      loops, [&](int64_t loop) -> Value { return linalg::IndexOp::create(b, loop); });
}

static Results lowerGatherElements(OnnxNode &n) {
  int64_t axis = n.axis();
  return n.map(fromStart(n, n[1], shapeOf(n[0])[axis]), typeOf(n[0]).clone(n.resultShape()),
               [&](ImplicitLocOpBuilder &b, ValueRange picked) {
                 SmallVector<Value> position = loopIndices(b, sequence(rankOf(n[0])));
                 position[axis] = toIndex(b, picked.front());
                 return tensor::ExtractOp::create(b, n[0], position);
               });
}

/// A tensor for each coordinate in the last axis of the second input. They index `sizes`.
static SmallVector<Value> coordinatesOf(OnnxNode &n, Ints sizes) {
  int64_t last = rankOf(n[1]) - 1;
  return llvm::map_to_vector(llvm::seq(channelsOf(n[1])), [&](int64_t i) {
    return fromStart(n, n.reshape(n.slice(n[1], last, i, 1), shapeOf(n[1]).drop_back()), sizes[i]);
  });
}

static Results lowerGatherND(OnnxNode &n) {
  int64_t batches = n.integer("batch_dims"), outer = rankOf(n[1]) - 1,
          rank = std::ssize(n.resultShape());
  SmallVector<Value> coordinates = coordinatesOf(n, shapeOf(n[0]).drop_front(batches));
  AffineMap map = n.access(shapeOf(n[1]).drop_back(), sequence(outer), n.resultShape());
  return n.generic(coordinates, SmallVector<AffineMap>(coordinates.size(), map),
                   typeOf(n[0]).clone(n.resultShape()),
                   [&](ImplicitLocOpBuilder &b, ValueRange picked) {
                     SmallVector<Value> position = loopIndices(b, sequence(batches));
                     for (Value coordinate : picked)
                       position.push_back(toIndex(b, coordinate));
                     position.append(loopIndices(b, sequence(rank - outer, outer)));
                     return tensor::ExtractOp::create(b, n[0], position);
                   });
}

/// Writes the third input into the first, seen as rows, at the rows that `coordinates` give.
static Results scatterRows(OnnxNode &n, ArrayRef<Value> coordinates) {
  if (n.text("reduction", "none") != "none")
    return "it has a reduction";
  Value row;
  int64_t rows = 1;
  for (auto [coordinate, size] : llvm::zip(coordinates, shapeOf(n[0]))) {
    auto end = static_cast<double>(size);
    Value next = row ? n.add(n.mul(row, end), coordinate) : coordinate;
    // A coordinate that is out of bounds must not land in another row.
    Value isValid = n.apply(ElementwiseKind::Equal, {n.limit(coordinate, 0, end - 1), coordinate});
    if (row)
      isValid = n.apply(ElementwiseKind::And, {isValid, n.greater(row, -1)});
    row = n.select(isValid, next, -1);
    rows *= size;
  }
  int64_t width = sizeOf(n[0]) / rows, count = sizeOf(row);
  Value table = n.reshape(n[0], {1, rows, width}), targets = n.reshape(row, {1, count});
  Value updates = n.reshape(n[2], {1, count, width});
  return n.reshape(n.create<tosa::ScatterOp>(table.getType(), table, targets, updates),
                   shapeOf(n[0]));
}

static Results lowerScatterElements(OnnxNode &n) {
  SmallVector<Value> coordinates;
  for (auto [axis, size] : llvm::enumerate(shapeOf(n[1])))
    coordinates.push_back(
        n.along(n.constant(size, n.integerType(32), llvm::to_vector_of<double>(sequence(size))),
                static_cast<int64_t>(axis), rankOf(n[1])));
  coordinates[n.axis()] = fromStart(n, n[1], shapeOf(n[0])[n.axis()]);
  return scatterRows(n, coordinates);
}

static Results lowerArgExtreme(OnnxNode &n) {
  int64_t axis = n.axis();
  Value x = n[0];
  if (n.name() == "ArgMin")
    x = n.apply(elementOf(x).isFloat() ? ElementwiseKind::Negate : ElementwiseKind::Not, {x});
  bool takesLast = n.integer("select_last_index") != 0;
  Shape sizes(shapeOf(x));
  sizes.erase(sizes.begin() + axis);
  Value found =
      n.create<tosa::ArgMaxOp>(RankedTensorType::get(sizes, n.integerType(32)),
                               takesLast ? n.reverse(x, axis) : x, static_cast<uint32_t>(axis));
  if (takesLast)
    found = n.sub(static_cast<double>(shapeOf(x)[axis] - 1), found);
  return n.reshape(n.cast(found, n.integerType(64)), n.resultShape());
}

using PairTerm =
    function_ref<Value(ImplicitLocOpBuilder &, ValueRange elements, Value own, Value other)>;

/// For each element of a tensor of `type`, the sum of a term for every position along `axis` of
/// `others`. The term gets the element of `others`, that of `own` if there is one, and both
/// positions.
static Value sumOverAxis(OnnxNode &n, RankedTensorType type, int64_t axis, Value others, Value own,
                         PairTerm term) {
  int64_t rank = type.getRank();
  Shape sizes(type.getShape()), loops = sequence(rank);
  sizes.push_back(shapeOf(others)[axis]);
  loops[axis] = rank;
  SmallVector<Value> inputs = {others};
  SmallVector<AffineMap> maps = {n.access(shapeOf(others), loops, sizes)};
  if (own) {
    inputs.push_back(own);
    maps.push_back(n.access(shapeOf(own), sequence(rank), sizes));
  }
  return n.generic(inputs, maps, type, [&](ImplicitLocOpBuilder &b, ValueRange elements) {
    SmallVector<Value> positions = loopIndices(b, {axis, rank});
    return term(b, elements, positions[0], positions[1]);
  });
}

static Value orZero(ImplicitLocOpBuilder &b, Value condition, Value value) {
  return arith::SelectOp::create(b, condition, value,
                                 arith::ConstantOp::create(b, b.getZeroAttr(value.getType())));
}

static Results lowerCumSum(OnnxNode &n) {
  using enum arith::CmpIPredicate;
  bool isExclusive = n.integer("exclusive") != 0;
  arith::CmpIPredicate counts =
      n.integer("reverse") ? (isExclusive ? sgt : sge) : (isExclusive ? slt : sle);
  return sumOverAxis(n, typeOf(n[0]), n.axis(), n[0], {},
                     [&](ImplicitLocOpBuilder &b, ValueRange elements, Value own, Value other) {
                       return orZero(b, arith::CmpIOp::create(b, counts, other, own), elements[0]);
                     });
}

/// An element's rank is the number of those that come before it. Of equal ones, the first does.
static Results lowerTopK(OnnxNode &n) {
  using arith::CmpIPredicate;
  Value x = n[0];
  int64_t axis = n.axis();
  Type i64 = n.integerType(64);
  bool isReal = elementOf(x).isFloat();
  // NaN counts as the largest value.
  Value keys = isReal ? n.select(n.apply(ElementwiseKind::Equal, {x, x}), x, HUGE_VAL) : x;
  if (!n.integer("largest", 1))
    keys = n.apply(isReal ? ElementwiseKind::Negate : ElementwiseKind::Not, {keys});
  Value ranks = sumOverAxis(
      n, typeOf(x).clone(i64), axis, keys, keys,
      [&](ImplicitLocOpBuilder &b, ValueRange pair, Value own, Value other) -> Value {
        auto beats = [&](arith::CmpFPredicate ofFloats, CmpIPredicate ofIntegers) -> Value {
          if (isReal)
            return arith::CmpFOp::create(b, ofFloats, pair[0], pair[1]);
          return arith::CmpIOp::create(b, ofIntegers, pair[0], pair[1]);
        };
        Value isEarlier = arith::CmpIOp::create(b, CmpIPredicate::slt, other, own);
        Value onTie = beats(arith::CmpFPredicate::OGE, CmpIPredicate::sge);
        Value outright = beats(arith::CmpFPredicate::OGT, CmpIPredicate::sgt);
        return arith::ExtUIOp::create(b, i64,
                                      arith::SelectOp::create(b, isEarlier, onTie, outright));
      });
  Value indices =
      sumOverAxis(n, RankedTensorType::get(n.resultShape(), i64), axis, ranks, {},
                  [&](ImplicitLocOpBuilder &b, ValueRange rank, Value own, Value other) {
                    Value isHere =
                        arith::CmpIOp::create(b, CmpIPredicate::eq, toIndex(b, rank[0]), own);
                    return orZero(b, isHere, arith::IndexCastOp::create(b, i64, other));
                  });
  n.inputs = {x, indices};
  return SmallVector<Value>{lowerGatherElements(n).values.front(), indices};
}

/// Not ONNX's: the first input, in a run that fails with `message` unless the second is true.
static Results lowerRequire(OnnxNode &n) {
  return n.map({n[0], n.reshape(n[1], {})}, typeOf(n[0]),
               [&](ImplicitLocOpBuilder &b, ValueRange scalars) {
                 cf::AssertOp::create(b, scalars[1], n.text("message"));
                 return scalars[0];
               });
}

void addIndexing(Patterns &patterns) {
  patterns["ArgMax"] = patterns["ArgMin"] = {lowerArgExtreme, Orders};
  patterns["CumSum"] = {lowerCumSum};
  patterns["Gather"] = {lowerGather, Picks};
  patterns["GatherElements"] = {lowerGatherElements, Picks};
  patterns["GatherND"] = {lowerGatherND, Picks};
  patterns["Require"] = {lowerRequire, Orders};
  patterns["ScatterElements"] = {lowerScatterElements, Orders};
  patterns["ScatterND"] = {
      [](OnnxNode &n) { return scatterRows(n, coordinatesOf(n, shapeOf(n[0]))); }, Orders};
  patterns["TopK"] = {lowerTopK, Orders};
}

} // namespace accel::onnx
