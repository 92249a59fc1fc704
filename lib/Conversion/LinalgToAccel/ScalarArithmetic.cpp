// Evaluates scalar ops. MLIR's folders would intern every value, and decline inexact results.
#include "KnownValues.h"

#include "accel/Support/Operations.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace mlir;

namespace accel::linalg_import {

using Int = const APInt &;
using IntegerRule = APInt (*)(Int, Int);

/// The integer ops that are no `ElementwiseKind`.
static IntegerRule integerRule(StringRef name) {
  namespace ops = llvm::APIntOps;
  return llvm::StringSwitch<IntegerRule>(name)
      .Case("arith.divui", [](Int a, Int b) { return a.udiv(b); })
      .Case("arith.remsi", [](Int a, Int b) { return a.srem(b); })
      .Case("arith.remui", [](Int a, Int b) { return a.urem(b); })
      .Case("arith.floordivsi",
            [](Int a, Int b) { return ops::RoundingSDiv(a, b, APInt::Rounding::DOWN); })
      .Case("arith.ceildivsi",
            [](Int a, Int b) { return ops::RoundingSDiv(a, b, APInt::Rounding::UP); })
      .Case("arith.maxui", [](Int a, Int b) { return ops::umax(a, b); })
      .Case("arith.minui", [](Int a, Int b) { return ops::umin(a, b); })
      .Default(nullptr);
}

static unsigned widthOf(Type type) { return type.isIndex() ? 64 : type.getIntOrFloatBitWidth(); }

static bool divides(Operation *op) {
  return isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp, arith::FloorDivSIOp,
             arith::CeilDivSIOp>(op);
}

static std::optional<Cell> convert(Operation *op, Cell cell) {
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  uint64_t zeroExtended = cell & llvm::maskTrailingOnes<uint64_t>(widthOf(from));
  if (isa<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>(op))
    return llvm::SignExtend64(cell, widthOf(to));
  if (isa<arith::ExtUIOp, arith::IndexCastUIOp>(op))
    return llvm::SignExtend64(zeroExtended, widthOf(to));
  if (isa<arith::SIToFPOp>(op))
    return toCell(to, static_cast<double>(cell));
  if (isa<arith::UIToFPOp>(op))
    return toCell(to, static_cast<double>(zeroExtended));
  if (isa<math::RoundOp>(op))
    return toCell(to, std::round(toNumber(from, cell)));
  if (isa<math::RoundEvenOp>(op))
    return toCell(to, std::nearbyint(toNumber(from, cell)));
  auto narrowing = dyn_cast<arith::TruncFOp>(op);
  if (isa<arith::ExtFOp>(op) || (narrowing && !narrowing.getRoundingmode()))
    return toCell(to, toNumber(from, cell));
  if (isa<arith::FPToSIOp>(op) &&
      std::abs(toNumber(from, cell)) < std::ldexp(1.0, static_cast<int>(widthOf(to)) - 1))
    return static_cast<Cell>(toNumber(from, cell));
  return std::nullopt;
}

std::optional<Grid> evaluateScalarOp(Operation *op, ArrayRef<const Grid *> operands) {
  Type from = operands.front()->type, to = op->getResult(0).getType();
  auto integer = [&](Cell cell) { return APInt(widthOf(from), cell, true, true); };
  auto real = [&](Cell cell) { return toNumber(from, cell); };
  auto apply = [&](Grid::Rule rule) { return Grid::combine(to, operands, rule); };
  std::optional<ElementwiseKind> kind = kindOfScalarOp(op->getName().getStringRef());
  if (IntegerRule rule = integerRule(op->getName().getStringRef()); rule || kind)
    return apply([&](Ints cells) -> std::optional<Cell> {
      Cell a = cells.front(), b = cells.back();
      if (from.isFloat())
        return toCell(to, applyToFloats(*kind, real(a), real(b)));
      if (b == 0 && divides(op))
        return std::nullopt;
      return rule ? rule(integer(a), integer(b)).getSExtValue()
                  : llvm::SignExtend64(applyToIntegers(*kind, a, b, widthOf(from)), widthOf(to));
    });
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return apply([&](Ints cells) {
      return toCell(to, arith::applyCmpPredicate(compare.getPredicate(), integer(cells[0]),
                                                 integer(cells[1])));
    });
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    return apply([&](Ints cells) {
      return toCell(to, arith::applyCmpPredicate(compare.getPredicate(), APFloat(real(cells[0])),
                                                 APFloat(real(cells[1]))));
    });
  if (isa<arith::SelectOp>(op))
    return apply([](Ints cells) { return cells[0] ? cells[1] : cells[2]; });
  return apply([&](Ints cells) { return convert(op, cells.front()); });
}

} // namespace accel::linalg_import
