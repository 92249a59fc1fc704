#include "accel/Reader/BatchEntries.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Host/Crossing.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accel {
namespace {

/// Where a tensor has the entries: position `i` of `axis` belongs to entry `i / step % entries`.
struct Place {
  int64_t axis = 0;
  int64_t step = 1;
  bool operator==(const Place &) const = default;
};

using Axis = std::optional<int64_t>;

} // namespace

static Axis onlyIf(bool condition, int64_t axis) { return condition ? Axis(axis) : std::nullopt; }

static std::optional<Place> afterReshape(Place place, Value from, Value to) {
  int64_t stride = place.step * denseStrides(shapeOf(from))[place.axis];
  for (auto [axis, size, inner] : llvm::enumerate(shapeOf(to), denseStrides(shapeOf(to))))
    if (stride % inner == 0 && size % (stride / inner * probedEntries) == 0)
      return Place{static_cast<int64_t>(axis), stride / inner};
  return std::nullopt;
}

/// The axis of a linalg op's results that follows `loop` alone.
static Axis axisOfLoop(linalg::LinalgOp op, AffineExpr loop) {
  if (!isa<AffineDimExpr>(loop))
    return std::nullopt;
  auto axes = llvm::map_to_vector(op->getResults(), [&](OpResult result) {
    return op.getIndexingMapMatchingResult(result).getResultPosition(loop);
  });
  return llvm::all_equal(axes) && axes.front() ? Axis(*axes.front()) : std::nullopt;
}

static bool startsAtZero(Value shape, int64_t position) {
  SmallVector<int64_t> values;
  return tosa::getConstShapeValues(shape.getDefiningOp(), values) && values[position] == 0;
}

/// The axis of the results whose positions each depend on that position of `axis` in `use` alone,
/// provided that the two have one size.
static Axis follow(OpOperand &use, int64_t axis) {
  using namespace tosa;
  Operation *op = use.getOwner();
  unsigned index = use.getOperandNumber();
  if (isa<linalg::LinalgDialect>(op->getDialect()) && !isa<linalg::SoftmaxOp>(op)) {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    return structured
               ? axisOfLoop(structured, structured.getMatchingIndexingMap(&use).getResult(axis))
               : std::nullopt;
  }
  if (auto extract = dyn_cast<tensor::ExtractOp>(op)) {
    auto position = extract.getIndices()[axis].getDefiningOp<linalg::IndexOp>();
    return position ? axisOfLoop(cast<linalg::LinalgOp>(position->getParentOp()),
                                 getAffineDimExpr(position.getDim(), op->getContext()))
                    : std::nullopt;
  }
  if (op->getNumResults() == 0 || !isa<RankedTensorType>(op->getResult(0).getType()))
    return std::nullopt;
  bool keepsRank = shapeOf(op->getResult(0)).size() == shapeOf(use.get()).size();
  return TypeSwitch<Operation *, Axis>(op)
      .Case<AvgPool2dOp, Conv2DOp, Conv3DOp, DepthwiseConv2DOp, MaxPool2dOp, ResizeOp,
            TransposeConv2DOp>([&](Operation *) { return onlyIf(index == 0 && axis == 0, 0); })
      .Case<MatMulOp, GatherOp>([&](Operation *) {
        int64_t free = (index == 0) == isa<MatMulOp>(op) ? 1 : 2;
        return onlyIf(index < 2 && (axis == 0 || axis == free), axis);
      })
      .Case([&](ScatterOp) { return onlyIf(axis == 0, 0); })
      .Case([&](ArgMaxOp search) {
        int64_t searched = search.getAxis();
        return onlyIf(axis != searched, axis - (axis > searched ? 1 : 0));
      })
      .Case([&](tosa::TransposeOp move) {
        return llvm::find(move.getPerms(), axis) - move.getPerms().begin();
      })
      .Case([&](ReverseOp move) { return onlyIf(axis != move.getAxis(), axis); })
      .Case([&](linalg::SoftmaxOp softmax) {
        return onlyIf(std::cmp_not_equal(axis, softmax.getDimension()), axis);
      })
      .Case([&](PadOp pad) { return onlyIf(startsAtZero(pad.getPadding(), 2 * axis), axis); })
      .Case([&](tensor::PadOp pad) {
        return onlyIf(isZeroInteger(pad.getMixedLowPad()[axis]), axis);
      })
      .Case([&](OffsetSizeAndStrideOpInterface slice) {
        return onlyIf(keepsRank && isOneInteger(slice.getMixedStrides()[axis]) &&
                          slice.getStaticSize(axis) == shapeOf(use.get())[axis],
                      axis);
      })
      // These change the size of an axis that they work along.
      .Case<ConcatOp, ReduceAllOp, ReduceAnyOp, ReduceMaxOp, ReduceMinOp, ReduceProductOp,
            ReduceSumOp, SliceOp, TileOp, tensor::ConcatOp>([&](Operation *) { return axis; })
      .Case<CastOp, tosa::ClampOp, IdentityOp, MulOp, NegateOp, tosa::RescaleOp, SelectOp,
            tosa::TableOp>([&](Operation *) { return onlyIf(keepsRank, axis); })
      .Default([&](Operation *) {
        return onlyIf(op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() ||
                          OpTrait::hasElementwiseMappableTraits(op),
                      axis);
      });
}

/// Whether `op` lets the number of an entry take part: through a constant that differs from entry
/// to entry, or through the index of a loop.
static bool tellsEntriesApart(Operation *op, Place place) {
  auto differs = [&](Value operand) {
    std::optional<ConstantData> data =
        host::canCross(operand.getType()) && std::ssize(shapeOf(operand)) > place.axis &&
                shapeOf(operand)[place.axis] == shapeOf(op->getResult(0))[place.axis]
            ? getConstantData(operand)
            : std::nullopt;
    if (!data)
      return false;
    size_t entry =
        place.step * denseStrides(shapeOf(operand))[place.axis] * byteSize(data->element);
    for (ArrayRef<uint8_t> rest = data->bytes; !rest.empty();
         rest = rest.drop_front(entry * probedEntries))
      if (ArrayRef<uint8_t> all = rest.take_front(entry * probedEntries);
          all.drop_front(entry) != all.drop_back(entry))
        return true;
    return false;
  };
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return llvm::any_of(op->getOperands(), differs);
  return llvm::any_of(structured.getBlock()->getOps<linalg::IndexOp>(), [&](linalg::IndexOp index) {
    return axisOfLoop(structured, getAffineDimExpr(index.getDim(), op->getContext())) ==
               place.axis &&
           !llvm::all_of(index->getUsers(), llvm::IsaPred<tensor::ExtractOp>);
  });
}

Operation *findOpThatCombinesEntries(func::FuncOp function) {
  DenseMap<Value, Place> places;
  for (Value input : function.getArguments())
    if (!shapeOf(input).empty() && shapeOf(input).front() == probedEntries)
      places[input] = {};
  for (Operation &op : function.front().without_terminator()) {
    SmallVector<std::optional<Place>> found;
    op.walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands()) {
        auto entry = places.find(use.get());
        if (entry == places.end() || isa<tensor::DimOp>(user))
          continue;
        Place from = entry->second;
        std::optional<Place> &to = found.emplace_back();
        if (user != &op && !(isa<tensor::ExtractOp>(user) && isa<linalg::LinalgOp>(op)))
          continue;
        if (isa<tosa::ReshapeOp, tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                tensor::ReshapeOp>(user))
          to = afterReshape(from, use.get(), op.getResult(0));
        else if (Axis axis = follow(use, from.axis);
                 axis && shapeOf(op.getResult(0))[*axis] == shapeOf(use.get())[from.axis])
          to = {*axis, from.step};
      }
    });
    if (found.empty() || isOpTriviallyDead(&op))
      continue;
    if (!found.front() || !llvm::all_equal(found) || tellsEntriesApart(&op, *found.front()))
      return &op;
    for (Value result : op.getResults())
      places[result] = *found.front();
  }
  // Runs are joined along the first axis.
  for (Value result : function.front().back().getOperands())
    if (auto entry = places.find(result);
        entry == places.end() || entry->second != Place{0, shapeOf(result).front() / probedEntries})
      return result.getDefiningOp() ? result.getDefiningOp() : &function.front().back();
  return nullptr;
}

} // namespace accel
