// Reads a model as exporters save it, and gives one function of static shapes.
#ifndef ACCEL_READER_MODELREADER_H
#define ACCEL_READER_MODELREADER_H

#include "accel/Reader/Nesting.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

namespace accel {

struct ReadLimits {
  int64_t fileBytes = int64_t{16} << 30;
  /// After inlining.
  int64_t ops = 2'000'000;
  /// Of the text, and of calls.
  int64_t nesting = defaultNestingLimit;
};

struct ReadOptions {
  /// The function to compile. Without it: `main`, or else the only one that nothing calls.
  std::string entry;
  /// The size of every input's dynamic first axis. It is 1 unless given.
  std::optional<int64_t> batch;
  /// Shapes such as `1x224x224x3`: one for each input, or one for each input of dynamic shape.
  std::vector<std::string> inputShapes;
  ReadLimits limits;
  /// The contents of `dense_resource` constants that the text only names. They must outlive the
  /// context, and be aligned for their elements.
  std::map<std::string, llvm::ArrayRef<char>> resources;
  /// Whether the text has the nodes that accel/Conversion/OnnxToTosa.h describes.
  bool hasOnnx = false;
};

struct Model {
  /// Holds `entry` alone.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// A verified, single block without calls, globals or quantised types. It takes and returns
  /// tensors, and every tensor in it has a static shape.
  mlir::func::FuncOp entry;
};

/// The dialects that a model may use. Each is loaded when a file first names it.
void registerModelDialects(mlir::DialectRegistry &registry);

/// Makes a parsed module what `Model` describes, and gives its entry.
mlir::FailureOr<mlir::func::FuncOp> prepareModel(mlir::ModuleOp module, const ReadOptions &options);
/// Reports a function that plainly is no such entry.
mlir::LogicalResult verifyPrepared(mlir::func::FuncOp function);

/// Reads MLIR text or bytecode, and adds `registerModelDialects` to the context. Errors are the
/// context's diagnostics, located in a file that has the buffer's name.
mlir::FailureOr<Model> readModel(std::unique_ptr<llvm::MemoryBuffer> buffer,
                                 mlir::MLIRContext &context, const ReadOptions &options = {});

/// `-` is standard input.
mlir::FailureOr<Model> readModelFile(llvm::StringRef path, mlir::MLIRContext &context,
                                     const ReadOptions &options = {});

} // namespace accel

#endif // ACCEL_READER_MODELREADER_H
