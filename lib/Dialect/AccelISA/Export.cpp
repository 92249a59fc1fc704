// A program as `accel_isa` ops.
#include "accel/Dialect/AccelISA/FieldAttributes.h"
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Dialect/AccelISA/Translate.h"

namespace accel::isa {
namespace {

using namespace isa_ops;

class Exporter {
public:
  explicit Exporter(mlir::ModuleOp module)
      : builder(mlir::OpBuilder::atBlockEnd(module.getBody())), loc(module.getLoc()) {}

  void add(Program program) {
    mlir::OpBuilder::InsertionGuard leaveProgram(builder);
    // What becomes ops is taken out, and the rest becomes the program op's fields.
    auto lists =
        std::tuple(std::exchange(program.tensors, {}), std::exchange(program.constants, {}),
                   std::exchange(program.layers, {}), std::exchange(program.notes, {}),
                   std::exchange(program.memory, {}), std::exchange(program.hostPrograms, {}));
    std::vector<Phase> phases = std::exchange(program.phases, {});
    mlir::NamedAttrList fields(llvm::cast<mlir::DictionaryAttr>(toAttribute(builder, program)));
    fields.set("target", toAttribute(builder, program.target));
    auto op = ProgramOp::create(builder, loc, fields.getDictionary(builder.getContext()));
    builder.createBlock(&op.getBodyRegion());
    std::apply([&](const auto &...list) { (addEach(list), ...); }, lists);
    for (const Phase &phase : phases)
      addPhase(phase);
  }

private:
  template <Described T>
  mlir::Operation *add(const T &value) {
    mlir::OperationState state(loc, std::string("accel_isa.") + schema<T>.name);
    state.addAttribute("fields", toAttribute(builder, value));
    return builder.create(state);
  }
  template <typename... Ts>
  mlir::Operation *add(const std::variant<Ts...> &value) {
    return std::visit([&](const auto &alternative) { return add(alternative); }, value);
  }
  void add(const Instruction &instruction) {
    mlir::Operation *op = add(instruction.operation);
    if (instruction.layer >= 0)
      op->setAttr("layer", builder.getI32IntegerAttr(instruction.layer));
  }

  template <typename T>
  void addEach(const std::vector<T> &list) {
    for (const T &item : list)
      add(item);
  }

  void addPhase(const Phase &phase) {
    mlir::OpBuilder::InsertionGuard leavePhase(builder);
    builder.createBlock(&PhaseOp::create(builder, loc).getBodyRegion());
    addEach(phase.host);
    for (auto [index, code] : llvm::enumerate(phase.cores)) {
      mlir::OpBuilder::InsertionGuard leaveCore(builder);
      builder.createBlock(&CoreOp::create(builder, loc, index).getBodyRegion());
      addEach(code);
    }
  }

  mlir::OpBuilder builder;
  mlir::Location loc;
};

} // namespace

mlir::OwningOpRef<mlir::ModuleOp> exportToMlir(const Program &program, mlir::MLIRContext &context) {
  context.loadDialect<AccelISADialect>();
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
  Exporter(*module).add(program);
  return module;
}

} // namespace accel::isa
