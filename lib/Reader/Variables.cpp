// Turns TOSA's variables and ml_program's globals into constants, or into arguments and results.
#include "Steps.h"

#include "accel/Dialect/Accel/Signature.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel::reader {

/// The name of the variable or global that `op` reads or writes, if it does.
static StringAttr variableOf(Operation *op) {
  if (isa<tosa::VariableReadOp, tosa::VariableWriteOp>(op))
    return op->getAttrOfType<StringAttr>("name");
  if (isa<ml_program::GlobalLoadOp, ml_program::GlobalLoadConstOp, ml_program::GlobalStoreOp>(op))
    return op->getAttrOfType<SymbolRefAttr>("global").getLeafReference();
  return {};
}

static TypedAttr initialValueOf(Operation *declaration) {
  Attribute attr;
  if (auto variable = dyn_cast_if_present<tosa::VariableOp>(declaration))
    attr = variable.getInitialValueAttr();
  else if (auto global = dyn_cast_if_present<ml_program::GlobalOp>(declaration))
    attr = global.getValueAttr();
  return dyn_cast_if_present<TypedAttr>(attr);
}

/// `arith` has no unsigned constants, and TOSA no scalar ones.
static Value createInitialValue(OpBuilder &builder, Location loc, Attribute initial) {
  builder.getContext()->loadDialect<arith::ArithDialect, tosa::TosaDialect>();
  Type type = cast<TypedAttr>(initial).getType();
  if (auto elements = dyn_cast<ElementsAttr>(initial);
      elements && elements.getElementType().isUnsignedInteger())
    return tosa::ConstOp::create(builder, loc, type, elements);
  auto constant = arith::ConstantOp::materialize(builder, initial, type, loc);
  return constant ? constant.getResult() : Value();
}

namespace {

class Variables {
public:
  Variables(func::FuncOp entry, SymbolTable &symbols) : entry(entry), symbols(symbols) {}

  LogicalResult pass() {
    SmallVector<Operation *> accesses;
    entry.walk([&](Operation *op) {
      if (StringAttr name = variableOf(op)) {
        accesses.push_back(op);
        variables[name].isWritten |= op->getNumResults() == 0;
      }
    });
    for (Operation *op : accesses) {
      if (failed(op->getNumResults() == 0 ? write(op) : read(op)))
        return failure();
      op->erase();
    }
    Operation &end = entry.front().back();
    for (StringAttr name : carried) {
      Value last = variables[name].value;
      end.insertOperands(end.getNumOperands(), last);
      if (failed(entry.insertResult(entry.getNumResults(), last.getType(), {})))
        return failure();
    }
    return success();
  }

private:
  struct Variable {
    bool isWritten = false;
    /// So far in this run.
    Value value;
  };

  LogicalResult write(Operation *op) {
    if (op->getParentOp() != entry)
      return emitError(op->getLoc()) << "cannot write the variable '" << variableOf(op).getValue()
                                     << "' in a branch or a loop: yield the value instead";
    variables[variableOf(op)].value = op->getOperand(0);
    return success();
  }

  LogicalResult read(Operation *op) {
    StringAttr name = variableOf(op);
    Variable &variable = variables[name];
    if (!variable.value)
      variable.value = firstValueOf(name, variable.isWritten, op->getLoc());
    if (!variable.value || variable.value.getType() != op->getResult(0).getType())
      return emitError(op->getLoc())
             << "the variable '" << name.getValue() << "' holds no value of type "
             << op->getResult(0).getType() << " here";
    op->getResult(0).replaceAllUsesWith(variable.value);
    return success();
  }

  /// What the last run left in a variable. Null if it has no initial value.
  Value firstValueOf(StringAttr name, bool isWritten, Location loc) {
    TypedAttr initial = initialValueOf(symbols.lookup(name));
    if (!initial)
      return {};
    auto builder = OpBuilder::atBlockBegin(&entry.front());
    if (!isWritten)
      return createInitialValue(builder, loc, initial);
    DictionaryAttr attributes = builder.getDictionaryAttr(
        {builder.getNamedAttr(nameAttrName, name), builder.getNamedAttr(stateAttrName, initial)});
    if (failed(entry.insertArgument(entry.getNumArguments(), initial.getType(), attributes, loc)))
      return {};
    carried.push_back(name);
    return entry.getArguments().back();
  }

  func::FuncOp entry;
  SymbolTable &symbols;
  DenseMap<StringAttr, Variable> variables;
  /// Those that a run reads before it writes them, in the order of their arguments.
  SmallVector<StringAttr> carried;
};

} // namespace

LogicalResult passVariables(func::FuncOp entry, SymbolTable &symbols) {
  return Variables(entry, symbols).pass();
}

} // namespace accel::reader
