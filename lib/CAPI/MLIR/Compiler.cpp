#include "accel-c/Compiler.h"

#include "accel/Compiler/Compiler.h"
#include "accel/ISA/ProgramFile.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"

using namespace mlir;
using namespace accel;

static StringRef valueOr(MlirStringRef text, StringRef fallback) {
  return text.length == 0 ? fallback : unwrap(text);
}

static FailureOr<CompileOptions> translate(const AccelCompileOptions &options, Location loc) {
  llvm::Expected<Target> target = loadTarget(valueOr(options.target, "ref16"));
  if (!target)
    return emitError(loc, toString(target.takeError()));
  std::optional<PartitionMode> mode = parseEnum<PartitionMode>(valueOr(options.partition, "auto"));
  if (!mode)
    return emitError(loc) << "there is no partition '" << unwrap(options.partition) << "'";
  return CompileOptions{.target = *target,
                        .asPublished = options.asPublished,
                        .noHost = options.noHost,
                        .partition = {.mode = *mode}};
}

/// Reads a copy of `module`, so that it meets every check and limit that a file does.
static FailureOr<Model> readCopy(ModuleOp module, StringRef entry) {
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  if (failed(writeBytecodeToFile(module, stream)))
    return failure();
  return readModel(llvm::MemoryBuffer::getMemBufferCopy(bytecode, "module"), *module.getContext(),
                   {.entry = entry.str()});
}

void accelRegisterModelDialects(MlirDialectRegistry registry) {
  registerModelDialects(*unwrap(registry));
}

MlirLogicalResult accelCompile(MlirModule module, AccelCompileOptions options,
                               MlirStringCallback callback, void *userData) {
  FailureOr<CompileOptions> translated = translate(options, unwrap(module).getLoc());
  if (failed(translated))
    return mlirLogicalResultFailure();
  FailureOr<Model> model = readCopy(unwrap(module), unwrap(options.entry));
  if (failed(model))
    return mlirLogicalResultFailure();
  FailureOr<isa::Program> program = compileFunction(model->entry, *translated);
  if (failed(program))
    return mlirLogicalResultFailure();
  mlir::detail::CallbackOstream stream(callback, userData);
  isa::encodeProgram(*program, stream);
  return mlirLogicalResultSuccess();
}
