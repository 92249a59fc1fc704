// Brings any part of a value to any core.
#ifndef ACCEL_LIB_PARTITION_PARTS_H
#define ACCEL_LIB_PARTITION_PARTS_H

#include "Shares.h"

#include <map>

namespace accel::partition {

/// Cores are numbered by their place in the plan.
class Parts {
public:
  /// Stands for the host, which collects from every core without a transfer.
  static constexpr size_t host = SIZE_MAX;

  Parts(const Network &network, llvm::ArrayRef<int32_t> cores, const std::vector<Shares> &shares,
        mlir::OpBuilder &builder)
      : network(network), cores(cores), shares(shares), builder(builder) {}

  /// Records the value that holds the part of `layer` that `core` computes.
  void define(int32_t layer, size_t core, mlir::Value part) { computed[{layer, core}] = part; }

  /// `extent` of `value` on `core`. The ops that it takes, transfers included, are made once.
  mlir::Value fetch(mlir::Value value, const Extent &extent, size_t core);
  /// `rows` of the last axis of a bias, a scale or depthwise weights.
  mlir::Value slice(mlir::Value parameter, const Rows &rows);
  /// The channels in `rows` of `value`.
  std::vector<int32_t> channelsIn(mlir::Value value, const Rows &rows) const;

  /// A copy of `op` on `core`, with other operands and another shape of result.
  mlir::Operation *copy(mlir::Operation *op, mlir::ValueRange operands, const Box &box,
                        int64_t channels, size_t core);
  mlir::Value place(mlir::Value value, size_t core);
  mlir::Value transfer(mlir::Value value, size_t from, size_t to);

private:
  mlir::Value crop(mlir::Value value, const Extent &has, const Extent &wanted, size_t core);
  mlir::Value join(mlir::ValueRange parts, size_t axis, size_t core);
  mlir::Value assemble(int32_t layer, const Extent &extent, size_t core);
  mlir::Value redo(mlir::Operation *op, const Extent &extent, size_t core);

  const Network &network;
  llvm::ArrayRef<int32_t> cores;
  const std::vector<Shares> &shares;
  mlir::OpBuilder &builder;
  llvm::DenseMap<std::pair<int32_t, size_t>, mlir::Value> computed;
  std::map<std::tuple<const void *, size_t, Extent>, mlir::Value> fetched;
};

} // namespace accel::partition

#endif // ACCEL_LIB_PARTITION_PARTS_H
