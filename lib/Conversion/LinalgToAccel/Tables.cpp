// Recognises a table by its values: the body is evaluated for every input.
#include "Patterns.h"

using namespace mlir;

namespace accel::linalg_import {

/// The 513 entries between which TOSA's interpolation gives `results` for the 65536 inputs.
static std::optional<SmallVector<double>> interpolatedEntries(const Grid &results) {
  auto at = [&](int64_t input) { return results.at({input}); };
  SmallVector<double> entries;
  int64_t next = at(0) / 128;
  for (int64_t start = 0; start < 65536; start += 128) {
    int64_t base = next, slope = at(start + 1) - at(start);
    next = base + slope;
    if (!llvm::isInt<16>(base) || !llvm::isInt<16>(next) || !llvm::isInt<16>(slope))
      return std::nullopt;
    for (int64_t fraction = 0; fraction < 128; ++fraction)
      if (at(start + fraction) != base * 128 + slope * fraction)
        return std::nullopt;
    entries.push_back(static_cast<double>(base));
  }
  entries.push_back(static_cast<double>(next));
  return entries;
}

static std::optional<SmallVector<double>> entriesOf(linalg::LinalgOp op, Value input,
                                                    Value scalar) {
  bool isDirect = input.getType().isSignlessInteger(8) && scalar.getType().isSignlessInteger(8);
  if (!isDirect && !(input.getType().isSignlessInteger(16) && scalar.getType().isInteger(32)))
    return std::nullopt;
  KnownValues sweep = KnownValues::sweeping(op, input);
  const Grid *results = sweep.lookup(scalar);
  if (!results)
    return std::nullopt;
  if (!isDirect)
    return interpolatedEntries(*results);
  return llvm::map_to_vector(llvm::seq<int64_t>(256),
                             [&](int64_t at) { return static_cast<double>(results->at({at})); });
}

std::optional<Step> matchTable(linalg::LinalgOp op, Value scalar) {
  for (Value input : op.getRegionInputArgs())
    if (std::optional<SmallVector<double>> entries = entriesOf(op, input, scalar))
      return Step{{input}, [entries = *entries](ImportBuilder &builder, ValueRange tensors) {
                    Type element = elementOf(tensors.front());
                    return builder.table(tensors.front(),
                                         builder.constant({std::ssize(entries)}, element, entries));
                  }};
  return std::nullopt;
}

} // namespace accel::linalg_import
