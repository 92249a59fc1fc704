// What another compiler's back end pays for, and which forms it likes.
#ifndef ACCEL_SUPPORT_BACKENDPROFILE_H
#define ACCEL_SUPPORT_BACKENDPROFILE_H

#include "accel/Support/StandardDialect.h"

#include "llvm/Support/Error.h"

#include <string>

namespace accel {

/// What a back end's time goes to. docs/back-ends.md says how each is counted. They fall on three
/// resources that may work at once: arithmetic, from `Read` on fast memory, and from `SlowRead` on
/// slow.
enum class Charge : uint8_t {
  Op,
  MultiplyAdd,
  ConvOutput,
  UnevenInputs,
  UnevenOutputs,
  Group,
  GroupedMultiplyAdd,
  Depthwise,
  UnevenDepthwise,
  Pool,
  Elementwise,
  ChainedElementwise,
  Copy,
  Slice,
  ConcatPiece,
  Transpose,
  NarrowTranspose,
  Gather,
  Read,
  UnalignedRead,
  NarrowRead,
  Write,
  UnalignedWrite,
  SlowRead,
  SlowUnalignedRead,
  SlowNarrowRead,
  SlowWrite,
  SlowUnalignedWrite,
  Weight,
  InsertedZero,
  Refetch,
};
template <>
inline constexpr std::array enumNames<Charge> = {"op",
                                                 "multiply_add",
                                                 "conv_output",
                                                 "uneven_inputs",
                                                 "uneven_outputs",
                                                 "group",
                                                 "grouped_multiply_add",
                                                 "depthwise",
                                                 "uneven_depthwise",
                                                 "pool",
                                                 "elementwise",
                                                 "chained_elementwise",
                                                 "copy",
                                                 "slice",
                                                 "concat_piece",
                                                 "transpose",
                                                 "narrow_transpose",
                                                 "gather",
                                                 "read",
                                                 "unaligned_read",
                                                 "narrow_read",
                                                 "write",
                                                 "unaligned_write",
                                                 "slow_read",
                                                 "slow_unaligned_read",
                                                 "slow_narrow_read",
                                                 "slow_write",
                                                 "slow_unaligned_write",
                                                 "weight",
                                                 "inserted_zero",
                                                 "refetch"};

/// A number for each charge: how much of it one step takes, or its price.
struct Charges {
  std::array<double, enumNames<Charge>.size()> amounts{};
  double &operator[](Charge charge) { return amounts[static_cast<size_t>(charge)]; }
};

/// How a conv of equal groups may be written, beside a conv for each group.
enum class EqualGroups : uint8_t { Pieces, Op, Loop };
template <>
inline constexpr std::array enumNames<EqualGroups> = {"pieces", "op", "loop"};

struct BackEndProfile {
  StandardDialect dialect = StandardDialect::Tosa;
  bool filtersLast = false;
  /// A 1x1 conv with more filters keeps them first all the same.
  int64_t mostFiltersLast = 1 << 30;
  EqualGroups equalGroups = EqualGroups::Pieces;
  /// With another form for equal groups, the most convs that one is cut into.
  int64_t mostPieces = 4;

  /// Whether a strided conv on few channels is faster with neighbouring columns side by side.
  bool foldsStrides = false;
  /// Whether a sum of bytes over pixels is faster as a depthwise conv of ones than as reductions.
  bool sumsByConv = false;

  /// The channels in a block of a tensor.
  int64_t alignment = 16;
  /// A conv's widths are rounded up to multiples of these.
  int64_t inputStep = 1, outputStep = 1;
  /// A conv reads its input again for every so many outputs.
  int64_t outputsPerPass = 4096;
  /// The bytes of tensors that stay out of slow memory.
  int64_t fastMemory = 0;
  /// The share of a tensor's slow traffic that is left if it has one writer and one reader.
  double streamedShare = 1;
  /// Whether any slice keeps a tensor from lying in blocks, even an aligned one, or one of columns.
  bool slicesMisalign = false;
  /// Whether a piece of a concat that ends in an activation is charged for writing all pieces.
  bool activationWritesConcat = false;
  /// How much of a step's time on the other resources is hidden by the busiest.
  double overlap = 0;
  Charges prices;

  double costOf(const Charges &step) const;
};

/// Reads YAML. `name` is what errors cite.
llvm::Expected<BackEndProfile> parseProfile(llvm::StringRef text, llvm::StringRef name);

/// A built-in profile, or else a file.
llvm::Expected<BackEndProfile> loadProfile(llvm::StringRef nameOrPath);

/// YAML that `parseProfile` reads, with a key on each line.
std::string printProfile(BackEndProfile profile);

llvm::SmallVector<llvm::StringRef> builtInProfiles();

} // namespace accel

#endif // ACCEL_SUPPORT_BACKENDPROFILE_H
