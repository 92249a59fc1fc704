// An ONNX node as its pattern sees it, and the table of patterns.
#ifndef ACCEL_LIB_CONVERSION_ONNXTOTOSA_NODE_H
#define ACCEL_LIB_CONVERSION_ONNXTOTOSA_NODE_H

#include "Builder.h"

#include "llvm/ADT/StringMap.h"

namespace accel::onnx {

/// The values of a node's results, or why it has none. Unused results may be left off the end.
struct Results {
  Results(Value value) : values{value} {}
  Results(llvm::SmallVector<Value> values) : values(std::move(values)) {}
  Results(const char *refusal) : refusal(refusal) {}
  llvm::SmallVector<Value> values;
  const char *refusal = nullptr;
};

class OnnxNode : public Builder {
public:
  /// `inputs` stand for the operands of `op`, with null for an absent one.
  OnnxNode(mlir::OpBuilder &builder, mlir::Operation *op, llvm::SmallVector<Value> inputs)
      : Builder(builder, op->getLoc()), op(op), inputs(std::move(inputs)) {}

  llvm::StringRef name() const { return op->getName().stripDialect(); }
  Value operator[](size_t index) const { return index < inputs.size() ? inputs[index] : Value(); }
  bool isUsed(unsigned result) const {
    return result < op->getNumResults() && !op->getResult(result).use_empty();
  }
  Ints resultShape(unsigned result = 0) const { return shapeOf(op->getResult(result)); }
  /// i32 where the node's is unsigned.
  Type resultElement();

  bool has(llvm::StringRef attribute) const { return op->hasAttr(attribute); }
  int64_t integer(llvm::StringRef attribute, int64_t otherwise = 0) const;
  double real(llvm::StringRef attribute, double otherwise = 0) const;
  llvm::StringRef text(llvm::StringRef attribute, llvm::StringRef otherwise = "") const;
  Shape integers(llvm::StringRef attribute, Ints otherwise = {}) const;
  llvm::ArrayRef<double> reals(llvm::StringRef attribute) const;
  /// Input `index` if that is one constant, or without that input the attribute.
  std::optional<double> number(size_t index, llvm::StringRef attribute,
                               double otherwise = 0) const {
    return (*this)[index] ? getSplatValue(inputs[index]) : real(attribute, otherwise);
  }
  /// The attribute `axis`, counted from the front of the first input.
  int64_t axis() const;
  /// Likewise `axes`. Without that attribute, all of them.
  Shape axes() const;
  /// The window of a conv or a pool along each spatial axis. It gives the result's size.
  llvm::SmallVector<WindowAxis> window(Ints kernel) const;

  mlir::Operation *op;
  llvm::SmallVector<Value> inputs;
};

/// What the driver may assume of an op.
enum Traits : uint8_t {
  /// Unsigned operands arrive as i32, and an unsigned result is cut from an i32.
  Computes = 0,
  /// Each result depends on that element of each input alone, and the pattern takes any shapes.
  Pointwise = 1,
  /// The op depends only on the order of its operands' values, so an unsigned tensor arrives and
  /// leaves as a signed one that is lower by half its range.
  Orders = 2,
  /// Further, it only picks elements of its first input, or of all if it is a Concat. So it
  /// commutes with quantisation.
  Picks = 4 | Orders,
  /// The op takes several steps, so 16-bit floats arrive as f32, and its results are rounded once.
  Widens = 8,
};

struct Pattern {
  std::function<Results(OnnxNode &)> lower;
  uint8_t traits = Computes;
};

using Patterns = llvm::StringMap<Pattern>;

void addConvs(Patterns &patterns);
void addElementwise(Patterns &patterns);
void addIndexing(Patterns &patterns);
void addMoves(Patterns &patterns);
void addPools(Patterns &patterns);
void addProducts(Patterns &patterns);
void addQuantization(Patterns &patterns);
void addRecurrent(Patterns &patterns);
void addReductions(Patterns &patterns);
void addResize(Patterns &patterns);

/// The operands of a conv or a matmul. The bias may be null, and zero points are for i8.
struct Factors {
  Value input, weights, bias;
  int64_t inputZp = 0, weightZp = 0;
};

// What the float and the integer forms of a node share. Sums of i8 are i32.

Results convolve(OnnxNode &n, const Factors &factors);
Results convolveTransposed(OnnxNode &n, const Factors &factors);
/// NumPy's `matmul`.
Value multiply(Builder &b, const Factors &factors);
/// `matrices`, transposed if the node has the attribute `flag` set.
Value oriented(OnnxNode &n, Value matrices, llvm::StringRef flag);
/// Pools `input` with the node's window.
Value slide(OnnxNode &n, PoolKind kind, Value input, llvm::SmallVector<WindowAxis> window);
Results averagePool(OnnxNode &n, Value input);

} // namespace accel::onnx

#endif // ACCEL_LIB_CONVERSION_ONNXTOTOSA_NODE_H
