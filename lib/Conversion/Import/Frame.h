// How a tensor of any rank and layout lies in an NHWC map.
#ifndef ACCEL_LIB_CONVERSION_IMPORT_FRAME_H
#define ACCEL_LIB_CONVERSION_IMPORT_FRAME_H

#include "accel/Conversion/ImportBuilder.h"

namespace accel {

enum MapAxis : uint8_t { Images, Lines, Columns, Lanes };

/// The tensor and the map are two orders of the same factors. An NCHW tensor has one factor for
/// each axis; flattened, it has the factors C, H and W on one axis.
class Frame {
public:
  struct Factor {
    int64_t size = 1;
    int64_t tensorAxis = 0;
    MapAxis mapAxis = Images;
    /// Orders the factors of one tensor axis: the greatest is outermost.
    int64_t weight = 1;
    bool operator==(const Factor &) const = default;
  };

  /// The last axis in the lanes, and no element moved.
  static Frame natural(llvm::ArrayRef<int64_t> shape);
  /// The frame in which `order` turns the tensor into the map, if their axes have common factors.
  static std::optional<Frame> between(llvm::ArrayRef<int64_t> tensor, const Relayout &order,
                                      llvm::ArrayRef<int64_t> map);
  /// The frame of the map that `value` comes from, or else the natural one.
  static Frame of(mlir::Value value);

  llvm::SmallVector<int64_t> tensorShape() const;
  llvm::SmallVector<int64_t> mapShape() const;
  /// The positions in `factors`, in the tensor's order.
  llvm::SmallVector<int64_t> tensorOrder() const;

  /// Makes `axis` a single factor, and returns it. This moves no value between pixels and lanes
  /// unless the axis lies in both.
  Factor &isolate(int64_t axis);
  /// This frame for a tensor that has other sizes on some axes.
  Frame resized(llvm::ArrayRef<int64_t> shape) const;
  /// Puts the factors back in the map's order, after their map axes have changed. On each axis,
  /// those that `goesInside` accepts come last.
  void regroup(llvm::function_ref<bool(Factor)> goesInside);

  using Test = llvm::function_ref<bool(Factor)>;
  /// The size of the factors of `axis` that `counts` accepts.
  int64_t sizeOn(MapAxis axis, Test counts) const;
  /// Rearranges pixels among pixels and lanes among lanes, until the `combined` factors are whole
  /// lines or columns, and the innermost of the lanes. A pool or a conv can then combine them.
  void gatherWindow(Test combined);

  mlir::Value toFeatureMap(ImportBuilder &builder, mlir::Value tensor) const;
  mlir::Value toTensor(ImportBuilder &builder, mlir::Value map) const;

  int64_t rank = 0;
  /// In the map's order.
  llvm::SmallVector<Factor> factors;

private:
  Factor &addUnitFactor(int64_t axis);
};

/// The map that an op of the machine has computed and that `value` is, or is a relayout of. Null
/// for what the host provides, which it can do in any layout.
mlir::Value machineTensorOf(mlir::Value value);

/// How much reason there is to keep a value in its frame. An op adopts that of its operand of
/// highest priority.
enum class Priority : uint8_t {
  None,    ///< The host provides the value.
  Guessed, ///< Layout-agnostic ops compute it from what the host provides.
  Fixed,   ///< It comes from a conv, a matmul or a pool.
};
Priority priorityOf(mlir::Value value);

// The layout-agnostic ops of `ImportBuilder`, in a frame of the result that the caller chooses.

mlir::Value gatherIn(ImportBuilder &builder, Frame frame, mlir::Value input, int64_t axis,
                     llvm::ArrayRef<int32_t> indices, double padValue);
mlir::Value concatIn(ImportBuilder &builder, Frame frame, mlir::ValueRange inputs, int64_t axis);
/// `input` as a map that an `accel.elementwise` in `frame` can take.
mlir::Value broadcastIn(ImportBuilder &builder, const Frame &frame, mlir::Value input);
/// `ImportBuilder::gather` on an axis of a map.
mlir::Value gatherAlong(ImportBuilder &builder, mlir::Value map, MapAxis axis,
                        llvm::ArrayRef<int32_t> indices, double padValue = 0);

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_IMPORT_FRAME_H
