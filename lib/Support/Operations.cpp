#include "accel/Support/Operations.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>

namespace accel {

std::optional<ElementwiseKind> kindOfScalarOp(std::string_view name) {
  for (const ElementwiseSchema &schema : elementwiseSchemas)
    if (name == schema.onFloats || name == schema.onIntegers)
      return static_cast<ElementwiseKind>(&schema - elementwiseSchemas.data());
  return std::nullopt;
}

double applyToFloats(ElementwiseKind kind, double a, double b) {
  using enum ElementwiseKind;
  // clang-format off
  switch (kind) {
  case Abs:          return std::abs(a);
  case Negate:       return -a;
  case Ceil:         return std::ceil(a);
  case Floor:        return std::floor(a);
  case Exp:          return std::exp(a);
  case Log:          return std::log(a);
  case Sin:          return std::sin(a);
  case Cos:          return std::cos(a);
  case Erf:          return std::erf(a);
  case Reciprocal:   return 1 / a;
  case Rsqrt:        return 1 / std::sqrt(a);
  case Sqrt:         return std::sqrt(a);
  case Add:          return a + b;
  case Sub:          return a - b;
  case Mul:          return a * b;
  case Div:          return a / b;
  case Pow:          return std::pow(a, b);
  case Maximum:      return std::isnan(a) || a > b ? a : b;
  case Minimum:      return std::isnan(a) || a < b ? a : b;
  case MaxNum:       return std::fmax(a, b);
  case MinNum:       return std::fmin(a, b);
  case Equal:        return a == b;
  case Greater:      return a > b;
  case GreaterEqual: return a >= b;
  case Copy: case Cast: case Select: return a;
  default: llvm_unreachable("no such operation on floats");
  }
  // clang-format on
}

int64_t applyToIntegers(ElementwiseKind kind, int64_t a, int64_t b, unsigned bits, int64_t shift) {
  using enum ElementwiseKind;
  auto x = static_cast<uint64_t>(a), y = static_cast<uint64_t>(b);
  auto wrap = [](uint64_t value) { return static_cast<int64_t>(value); };
  uint64_t own = x & llvm::maskTrailingOnes<uint64_t>(bits), by = y % 64;
  // clang-format off
  switch (kind) {
  case Abs:               return wrap(a < 0 ? -x : x);
  case Negate:            return wrap(-x);
  case Not:               return ~a;
  case Clz:               return bits - std::bit_width(own);
  case Add:               return wrap(x + y);
  case Sub:               return wrap(x - y);
  case Mul:               return wrap(x * y + (uint64_t{1} << shift >> 1)) >> shift;
  case Div:               return b == 0 || b == -1 ? wrap(x * y) : a / b;
  case Maximum:
  case MaxNum:            return std::max(a, b);
  case Minimum:
  case MinNum:            return std::min(a, b);
  case And:               return a & b;
  case Or:                return a | b;
  case Xor:               return a ^ b;
  case ShiftLeft:         return wrap(x << by);
  case ShiftRight:        return a >> by;
  case ShiftRightRound:   return (a >> by) + (by > 0 ? a >> (by - 1) & 1 : 0);
  case ShiftRightLogical: return wrap(own >> by);
  case Equal:             return a == b;
  case Greater:           return a > b;
  case GreaterEqual:      return a >= b;
  case Copy: case Cast: case Select: return a;
  default: llvm_unreachable("no such operation on integers");
  }
  // clang-format on
}

} // namespace accel
