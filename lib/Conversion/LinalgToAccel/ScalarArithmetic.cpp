// Evaluates scalar ops. MLIR's folders would intern every value, and decline inexact results.
#include "KnownValues.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace mlir;

namespace accel::linalg_import {

using Int = const APInt &;
using IntegerRule = APInt (*)(Int, Int);
using RealRule = double (*)(double, double);

static IntegerRule integerRule(StringRef name) {
  namespace ops = llvm::APIntOps;
  return llvm::StringSwitch<IntegerRule>(name)
      .Case("arith.addi", [](Int a, Int b) { return a + b; })
      .Case("arith.subi", [](Int a, Int b) { return a - b; })
      .Case("arith.muli", [](Int a, Int b) { return a * b; })
      .Case("arith.divsi", [](Int a, Int b) { return a.sdiv(b); })
      .Case("arith.divui", [](Int a, Int b) { return a.udiv(b); })
      .Case("arith.remsi", [](Int a, Int b) { return a.srem(b); })
      .Case("arith.remui", [](Int a, Int b) { return a.urem(b); })
      .Case("arith.floordivsi",
            [](Int a, Int b) { return ops::RoundingSDiv(a, b, APInt::Rounding::DOWN); })
      .Case("arith.ceildivsi",
            [](Int a, Int b) { return ops::RoundingSDiv(a, b, APInt::Rounding::UP); })
      .Case("arith.maxsi", [](Int a, Int b) { return ops::smax(a, b); })
      .Case("arith.minsi", [](Int a, Int b) { return ops::smin(a, b); })
      .Case("arith.maxui", [](Int a, Int b) { return ops::umax(a, b); })
      .Case("arith.minui", [](Int a, Int b) { return ops::umin(a, b); })
      .Case("arith.andi", [](Int a, Int b) { return a & b; })
      .Case("arith.ori", [](Int a, Int b) { return a | b; })
      .Case("arith.xori", [](Int a, Int b) { return a ^ b; })
      .Case("arith.shli", [](Int a, Int b) { return a.shl(b); })
      .Case("arith.shrsi", [](Int a, Int b) { return a.ashr(b); })
      .Case("arith.shrui", [](Int a, Int b) { return a.lshr(b); })
      .Case("math.absi", [](Int a, Int) { return a.abs(); })
      .Case("math.ctlz", [](Int a, Int) { return APInt(a.getBitWidth(), a.countl_zero()); })
      .Default(nullptr);
}

static RealRule realRule(StringRef name) {
  return llvm::StringSwitch<RealRule>(name)
      .Case("arith.addf", [](double a, double b) { return a + b; })
      .Case("arith.subf", [](double a, double b) { return a - b; })
      .Case("arith.mulf", [](double a, double b) { return a * b; })
      .Case("arith.divf", [](double a, double b) { return a / b; })
      .Case("arith.negf", [](double a, double) { return -a; })
      .Case("arith.maximumf", [](double a, double b) { return std::isnan(a) || a > b ? a : b; })
      .Case("arith.minimumf", [](double a, double b) { return std::isnan(a) || a < b ? a : b; })
      .Case("arith.maxnumf", [](double a, double b) { return std::fmax(a, b); })
      .Case("arith.minnumf", [](double a, double b) { return std::fmin(a, b); })
      .Case("math.floor", [](double a, double) { return std::floor(a); })
      .Case("math.ceil", [](double a, double) { return std::ceil(a); })
      .Case("math.round", [](double a, double) { return std::round(a); })
      .Case("math.roundeven", [](double a, double) { return std::nearbyint(a); })
      .Case("math.sqrt", [](double a, double) { return std::sqrt(a); })
      .Case("math.rsqrt", [](double a, double) { return 1 / std::sqrt(a); })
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
  if (IntegerRule rule = integerRule(op->getName().getStringRef()))
    return apply([&](Ints cells) -> std::optional<Cell> {
      if (cells.back() == 0 && divides(op))
        return std::nullopt;
      return rule(integer(cells.front()), integer(cells.back())).getSExtValue();
    });
  if (RealRule rule = realRule(op->getName().getStringRef()))
    return apply(
        [&](Ints cells) { return toCell(to, rule(real(cells.front()), real(cells.back()))); });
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
