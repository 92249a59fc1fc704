// The program that `accel_isa` ops stand for.
#include "accel/Dialect/AccelISA/FieldAttributes.h"
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Dialect/AccelISA/Translate.h"
#include "accel/ISA/Ranges.h"
#include "accel/ISA/Verifier.h"

#include <map>

namespace accel::isa {
namespace {

using namespace isa_ops;
using mlir::failure;
using mlir::LogicalResult;
using mlir::success;

/// The DRAM of a device whose size the text does not give, until it is known how much is used.
constexpr int64_t provisionalDramBytes = int64_t{1} << 30;

template <Described T>
bool standsFor(mlir::Operation &op) {
  return llvm::isa_and_present<AccelISADialect>(op.getDialect()) &&
         op.getName().stripDialect() == schema<T>.name;
}

LogicalResult misplaced(mlir::Operation &op) {
  return op.emitOpError("does not belong in '") << op.getParentOp()->getName() << "'";
}

/// Reads the alternative of `value` that `op` stands for.
template <typename Variant>
LogicalResult readAlternative(mlir::Operation &op, Variant &value) {
  std::optional<LogicalResult> result;
  forEachAlternative<Variant>([&]<typename T>(const T &) {
    if (standsFor<T>(op))
      result = readFields(&op, value.template emplace<T>());
  });
  return result ? *result : misplaced(op);
}

/// For each device, the end of the last byte of DRAM that a verified program uses.
std::vector<int64_t> dramInUse(const Program &program) {
  std::vector<int64_t> ends(program.target.devices.size());
  auto use = [&](int64_t device, int64_t end) { ends[device] = std::max(ends[device], end); };
  auto useTransfer = [&](const auto &step) {
    if constexpr (requires { step.lanes; }) {
      const HostTensor &tensor = program.tensors[step.tensor];
      use(step.device, step.address + tensor.shape[0] * step.height * step.width *
                                          std::ssize(step.lanes) * byteSize(tensor.type));
    }
  };
  for (const Constant &constant : program.constants)
    use(constant.device, constant.address + std::ssize(constant.contents.data));
  for (const Phase &phase : program.phases) {
    for (const HostStep &step : phase.host)
      std::visit(useTransfer, step);
    for (auto [core, code] : llvm::enumerate(phase.cores))
      for (const Instruction &instruction : code)
        for (const Range &range : rangesOf(instruction.operation, program.target.lanes))
          if (range.memory == Memory::Dram)
            use(program.target.deviceIndexOf(static_cast<int64_t>(core)), range.end);
  }
  return ends;
}

class Importer {
public:
  mlir::FailureOr<Program> import(ProgramOp op) && {
    if (failed(readFields(op, program)))
      return failure();
    for (mlir::Operation &child : *op.getBody())
      if (failed(readDeclaration(child)))
        return failure();
    bool findsDram = program.dramBytes.empty();
    if (findsDram)
      for (const Device &device : program.target.devices)
        program.dramBytes.push_back(std::min(device.dramBytes, provisionalDramBytes));
    if (llvm::Error error = verify(program))
      return report(op, std::move(error));
    if (findsDram)
      program.dramBytes = dramInUse(program);
    return std::move(program);
  }

private:
  LogicalResult readDeclaration(mlir::Operation &op) {
    if (auto phase = llvm::dyn_cast<PhaseOp>(op))
      return readPhase(phase);
    if (auto nested = llvm::dyn_cast<ProgramOp>(op)) {
      mlir::FailureOr<Program> hostProgram = Importer().import(nested);
      if (failed(hostProgram))
        return failure();
      program.hostPrograms.push_back(std::move(*hostProgram));
      return success();
    }
    std::optional<LogicalResult> result;
    auto readInto = [&]<typename T>(std::vector<T> &list) {
      if (standsFor<T>(op))
        result = readFields(&op, list.emplace_back());
    };
    readInto(program.tensors);
    readInto(program.constants);
    readInto(program.layers);
    readInto(program.notes);
    readInto(program.memory);
    return result ? *result : misplaced(op);
  }

  LogicalResult readPhase(PhaseOp op) {
    Phase &phase = program.phases.emplace_back();
    for (mlir::Operation &child : *op.getBody()) {
      if (auto core = llvm::dyn_cast<CoreOp>(child)) {
        if (failed(readCore(core, phase)))
          return failure();
        continue;
      }
      if (!phase.cores.empty())
        return child.emitOpError("follows a core, but a phase's host steps come first; "
                                 "start another phase");
      steps[{program.phases.size() - 1, std::nullopt}].push_back(&child);
      if (failed(readAlternative(child, phase.host.emplace_back())))
        return failure();
    }
    return success();
  }

  LogicalResult readCore(CoreOp op, Phase &phase) {
    phase.cores.resize(program.target.numCores());
    if (op.getIndex() >= phase.cores.size())
      return op.emitOpError("is not one of the target's ") << phase.cores.size() << " cores";
    auto [entry, isNew] = steps.try_emplace({program.phases.size() - 1, op.getIndex()});
    if (!isNew)
      return op.emitOpError("repeats core ") << op.getIndex() << " of its phase";
    for (mlir::Operation &child : *op.getBody()) {
      entry->second.push_back(&child);
      Instruction &instruction = phase.cores[op.getIndex()].emplace_back();
      if (failed(readAlternative(child, instruction.operation)))
        return failure();
      if (auto layer = child.getAttrOfType<mlir::IntegerAttr>("layer"))
        instruction.layer = static_cast<int32_t>(layer.getInt());
    }
    return success();
  }

  LogicalResult report(ProgramOp op, llvm::Error error) {
    llvm::handleAllErrors(
        std::move(error),
        [&](const StepError &fault) {
          steps.at({fault.phase, fault.core})[fault.index]->emitOpError("is invalid: ")
              << fault.reason;
        },
        [&](const llvm::ErrorInfoBase &fault) { mlir::emitError(op.getLoc(), fault.message()); });
    return failure();
  }

  Program program;
  /// The ops of each phase and core, or of its host steps.
  std::map<std::pair<size_t, std::optional<size_t>>, std::vector<mlir::Operation *>> steps;
};

} // namespace

mlir::FailureOr<Program> importFromMlir(mlir::ModuleOp module) {
  mlir::Block &body = *module.getBody();
  if (!llvm::hasSingleElement(body) || !llvm::isa<ProgramOp>(body.front()))
    return mlir::emitError(module.getLoc(), "expected a module of one 'accel_isa.program'");
  return Importer().import(llvm::cast<ProgramOp>(body.front()));
}

} // namespace accel::isa

mlir::LogicalResult accel::isa_ops::ProgramOp::verifyRegions() {
  return isa::Importer().import(*this);
}
