// Finds a model's entry function, and makes it stand alone: no calls, globals or quantised types.
#include "Steps.h"

#include "accel/Dialect/Accel/Signature.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/QuantUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace accel::reader {

static FailureOr<func::FuncOp> findEntry(ModuleOp module, StringRef name) {
  SmallVector<func::FuncOp> functions;
  llvm::StringSet<> called;
  module.walk([&](Operation *op) {
    if (auto function = dyn_cast<func::FuncOp>(op); function && !function.isExternal())
      functions.push_back(function);
    if (auto call = dyn_cast<func::CallOp>(op))
      called.insert(call.getCallee());
  });
  if (functions.empty())
    return emitError(module.getLoc(), "the file defines no function");
  name.consume_front("@");
  for (func::FuncOp function : functions)
    if (function.getName() == (name.empty() ? "main" : name))
      return function;
  auto roots = llvm::filter_to_vector(
      functions, [&](func::FuncOp f) { return !called.contains(f.getName()); });
  if (roots.size() > 1)
    llvm::erase_if(roots, [](func::FuncOp function) { return function.isPrivate(); });
  if (name.empty() && roots.size() == 1)
    return roots.front();
  InFlightDiagnostic error = emitError(functions.front().getLoc());
  if (!name.empty())
    error << "there is no function @" << name << "; ";
  error << "choose the function to compile with --entry: ";
  llvm::interleaveComma(functions, error, [&](func::FuncOp f) { error << f.getName(); });
  return error;
}

static bool isOneBlock(func::FuncOp function) {
  return function.getBody().hasOneBlock() && isa<func::ReturnOp>(function.front().back());
}

static int64_t countOps(Operation *root) {
  int64_t count = 0;
  root->walk([&](Operation *) { ++count; });
  return count;
}

/// Replaces `call` by the body of its callee.
static void inlineCall(func::CallOp call, func::FuncOp callee) {
  OpBuilder builder(call);
  IRMapping mapping;
  mapping.map(callee.getArguments(), call.getOperands());
  for (Operation &op : callee.front().without_terminator())
    builder.clone(op, mapping);
  call->replaceAllUsesWith(llvm::map_to_vector(callee.front().back().getOperands(),
                                               [&](Value value) { return mapping.lookup(value); }));
  call.erase();
}

/// One level of calls at a time, so that the limit on nesting also ends a recursion.
static LogicalResult inlineCalls(func::FuncOp entry, SymbolTable &symbols,
                                 const ReadLimits &limits) {
  int64_t ops = countOps(entry);
  for (int64_t depth = 0; ops <= limits.ops; ++depth) {
    SmallVector<func::CallOp> calls;
    entry.walk([&](func::CallOp call) { calls.push_back(call); });
    if (calls.empty())
      return success();
    for (func::CallOp call : calls) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (!callee || !isOneBlock(callee))
        return emitError(call.getLoc())
               << "cannot inline @" << call.getCallee() << ", which needs a body without branches";
      if (callee == entry || depth == limits.nesting)
        return emitError(call.getLoc())
               << "the call of @" << call.getCallee() << " is recursive, or more than "
               << limits.nesting << " deep";
      ops += countOps(callee);
      if (ops > limits.ops)
        break;
      inlineCall(call, callee);
    }
  }
  return emitError(entry.getLoc()) << "the model has more than " << limits.ops << " ops";
}

FailureOr<func::FuncOp> isolateEntry(ModuleOp module, const ReadOptions &options) {
  FailureOr<func::FuncOp> entry = findEntry(module, options.entry);
  if (failed(entry))
    return failure();
  if (!isOneBlock(*entry) || !isa<ModuleOp>((*entry)->getParentOp()))
    return emitError(entry->getLoc())
           << "@" << entry->getName()
           << " must be one block in a module: use scf or TOSA for control flow";
  SymbolTable symbols((*entry)->getParentOp());
  if (failed(inlineCalls(*entry, symbols, options.limits)) ||
      failed(passVariables(*entry, symbols)))
    return failure();
  (*entry)->remove();
  module.getBody()->clear();
  module.push_back(*entry);
  entry->setPublic();
  return entry;
}

static Type storageTypeOf(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  auto quantised = dyn_cast<quant::QuantizedType>(getElementTypeOrSelf(type));
  return tensor && quantised ? tensor.clone(tosa::getStorageElementTypeFromQuantized(quantised))
                             : type;
}

static void noteScales(func::FuncOp function) {
  Builder builder(function);
  auto note = [&](ArrayRef<Type> types, auto set) {
    for (auto [index, type] : llvm::enumerate(types))
      if (auto uniform = dyn_cast<quant::UniformQuantizedType>(getElementTypeOrSelf(type))) {
        set(index, scaleAttrName, builder.getF64FloatAttr(uniform.getScale()));
        set(index, zeroPointAttrName, builder.getI64IntegerAttr(uniform.getZeroPoint()));
      }
  };
  note(function.getArgumentTypes(), [&](auto... arguments) { function.setArgAttr(arguments...); });
  note(function.getResultTypes(), [&](auto... arguments) { function.setResultAttr(arguments...); });
}

/// TOSA's ops never look at a type's scale or zero point: they take those as operands.
LogicalResult stripQuantisedTypes(func::FuncOp function) {
  noteScales(function);
  bool changed = false;
  auto strip = [&](ValueRange values) {
    for (Value value : values) {
      Type type = storageTypeOf(value.getType());
      changed |= type != value.getType();
      value.setType(type);
    }
  };
  WalkResult walk = function.walk([&](Operation *op) -> WalkResult {
    if (isa<quant::QuantizeCastOp, quant::DequantizeCastOp>(op))
      return emitError(op->getLoc()) << "cannot compile '" << op->getName()
                                     << "': lower it first, as mlir-opt --lower-quant-ops does";
    strip(op->getResults());
    for (Region &region : op->getRegions())
      strip(region.getArguments());
    return WalkResult::advance();
  });
  if (walk.wasInterrupted() || !changed)
    return failure(walk.wasInterrupted());

  function.walk([](quant::StorageCastOp op) {
    if (op->getOperand(0).getType() == op->getResult(0).getType()) {
      op->replaceAllUsesWith(op->getOperands());
      op.erase();
    }
  });
  function.setType(FunctionType::get(function.getContext(), function.front().getArgumentTypes(),
                                     function.front().back().getOperandTypes()));
  return verify(function);
}

} // namespace accel::reader
