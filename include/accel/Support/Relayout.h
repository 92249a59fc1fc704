// Reshapes and transposes as one value, so that two in a row are one.
#ifndef ACCEL_SUPPORT_RELAYOUT_H
#define ACCEL_SUPPORT_RELAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>

namespace accel {

/// The strides, in elements, of a dense row-major array.
llvm::SmallVector<int64_t> denseStrides(llvm::ArrayRef<int64_t> shape);

/// The order in which a result reads the elements of a dense source: a nest of loops, outermost
/// first. No loop has size 1 and no two neighbours could be one, so equal orders compare equal.
class Relayout {
public:
  struct Loop {
    int64_t size = 1;
    /// In elements of the source.
    int64_t stride = 1;
    bool operator==(const Loop &) const = default;
  };

  explicit Relayout(llvm::ArrayRef<Loop> nest);
  /// The source seen as `shape`, with axis `permutation[i]` as the result's axis i.
  static Relayout transpose(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> permutation);
  static Relayout reshape(int64_t elements) { return Relayout(Loop{elements, 1}); }

  llvm::ArrayRef<Loop> getLoops() const { return loops; }
  bool isReshape() const { return loops.size() <= 1; }
  /// Whether runs of `elements` consecutive elements stay together and in order.
  bool keepsRunsOf(int64_t elements) const;

  /// The arguments of `transpose` that give this relayout.
  llvm::SmallVector<int64_t> getSplit() const;
  llvm::SmallVector<int64_t> getPermutation() const;

  /// The permutation that gives this relayout from a source of `shape`, if there is one. Axes of
  /// size 1 keep their places.
  std::optional<llvm::SmallVector<int64_t>> permutationOf(llvm::ArrayRef<int64_t> shape) const;

  /// The loops behind each axis of a result of `shape`, if no axis ends in mid-loop unevenly.
  std::optional<llvm::SmallVector<llvm::SmallVector<Loop>>>
  loopsByAxis(llvm::ArrayRef<int64_t> shape) const;
  /// This relayout and then `next`, if one can do both.
  std::optional<Relayout> then(const Relayout &next) const;
  Relayout inverse() const;

  bool operator==(const Relayout &) const = default;

private:
  llvm::SmallVector<Loop> loops;
};

} // namespace accel

#endif // ACCEL_SUPPORT_RELAYOUT_H
