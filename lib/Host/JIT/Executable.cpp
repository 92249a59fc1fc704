#include "accel/Host/Executable.h"

#include "../Lowering/Lowering.h"
#include "Heap.h"

#include "accel/Dialect/Accel/Queries.h"

#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"

#include <bit>
#include <mutex>

using namespace mlir;

namespace accel {
namespace {

/// Bytes that are aligned for any element.
using Buffer = std::vector<int64_t>;

struct Parameter {
  ElementType element = ElementType::I8;
  SmallVector<int64_t> shape;

  int64_t getBytes() const { return llvm::product_of(shape) * byteSize(element); }
};

} // namespace

struct HostExecutable::State {
  std::unique_ptr<ExecutionEngine> engine;
  void (*function)(void **) = nullptr;
  SmallVector<Parameter> inputs;
  SmallVector<Parameter> outputs;
  std::vector<Buffer> constants;
  std::vector<host::Check> checks;
  int64_t loopLimit = 0;
};

static Buffer copyAligned(ArrayRef<char> data) {
  Buffer buffer(llvm::divideCeil(data.size(), sizeof(int64_t)));
  std::memcpy(buffer.data(), data.data(), data.size());
  return buffer;
}

static SmallVector<Parameter> parametersOf(ArrayRef<Type> types) {
  return llvm::map_to_vector(types, [](Type type) {
    auto tensor = cast<RankedTensorType>(type);
    return Parameter{elementTypeOf(tensor.getElementType()).value_or(ElementType::I8),
                     SmallVector<int64_t>(tensor.getShape())};
  });
}

/// Just enough to clear away the buffers' descriptors. A full pipeline takes longer than most
/// segments run.
static llvm::Error optimize(llvm::Module *module) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, "function(early-cse,simplifycfg)"))
    return error;
  passes.run(*module, modules);
  return llvm::Error::success();
}

// The conversions of 16-bit floats that compiled code calls where the processor has none. Such a
// float is passed in the lower half of a float's register.

template <typename Wide, const llvm::fltSemantics &(*Format)()>
static float truncateTo(Wide value) {
  APFloat number(value);
  bool inexact = false;
  number.convert(Format(), APFloat::rmNearestTiesToEven, &inexact);
  return std::bit_cast<float>(static_cast<uint32_t>(number.bitcastToAPInt().getZExtValue()));
}

static float extendHalf(float half) {
  APInt bits(16, std::bit_cast<uint32_t>(half) & 0xffff);
  return APFloat(APFloat::IEEEhalf(), bits).convertToFloat();
}

/// What compiled code calls, beside the math library.
static llvm::orc::SymbolMap runtimeSymbols(llvm::orc::MangleAndInterner mangle) {
  auto symbol = [](auto *function) {
    return llvm::orc::ExecutorSymbolDef::fromPtr(function, llvm::JITSymbolFlags::Exported);
  };
  return {{mangle("_mlir_memref_to_llvm_alloc"), symbol(host::Heap::allocate)},
          {mangle("_mlir_memref_to_llvm_free"), symbol(host::Heap::release)},
          {mangle("__extendhfsf2"), symbol(extendHalf)},
          {mangle("__truncsfhf2"), symbol(truncateTo<float, APFloat::IEEEhalf>)},
          {mangle("__truncdfhf2"), symbol(truncateTo<double, APFloat::IEEEhalf>)},
          {mangle("__truncsfbf2"), symbol(truncateTo<float, APFloat::BFloat>)},
          {mangle("__truncdfbf2"), symbol(truncateTo<double, APFloat::BFloat>)}};
}

llvm::Expected<HostExecutable> HostExecutable::compile(StringRef source, int64_t loopLimit) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  host::Segment segment;
  if (failed(segment.lower(source)))
    return llvm::createStringError(segment.getError().where + ": " + segment.getError().message);
  registerBuiltinDialectTranslation(*segment.getModule().getContext());
  registerLLVMDialectTranslation(*segment.getModule().getContext());
  ExecutionEngineOptions options;
  options.transformer = optimize;
  options.jitCodeGenOptLevel = llvm::CodeGenOptLevel::Less;
  options.enableGDBNotificationListener = options.enablePerfNotificationListener = false;
  auto state = std::make_shared<State>();
  if (llvm::Error error =
          ExecutionEngine::create(segment.getModule(), options).moveInto(state->engine))
    return error;
  state->engine->registerSymbols(runtimeSymbols);
  if (llvm::Error error =
          state->engine->lookupPacked(host::Segment::functionName).moveInto(state->function))
    return error;
  state->inputs = parametersOf(segment.getSignature().getInputs());
  state->outputs = parametersOf(segment.getSignature().getResults());
  for (ArrayRef<char> data : segment.getConstants())
    state->constants.push_back(copyAligned(data));
  state->checks = segment.getChecks();
  state->loopLimit = loopLimit;
  return HostExecutable(std::move(state));
}

static bool fit(ArrayRef<AccelHostBuffer> buffers, ArrayRef<Parameter> parameters) {
  return llvm::all_of_zip(buffers, parameters, [](AccelHostBuffer buffer, const Parameter &wanted) {
    return buffer.type == static_cast<int32_t>(wanted.element) &&
           buffer.rank == std::ssize(wanted.shape) &&
           ArrayRef(buffer.shape, buffer.rank) == ArrayRef(wanted.shape);
  });
}

static llvm::Error explainFault(const host::Check &check, int64_t offender) {
  return llvm::createStringError(
      check.after.empty()
          ? check.before
          : llvm::formatv("{0} {1} {2}", check.before, offender, check.after).str());
}

llvm::Error HostExecutable::run(ArrayRef<AccelHostBuffer> inputs,
                                ArrayRef<AccelHostBuffer> outputs) const {
  if (!fit(inputs, state->inputs) || !fit(outputs, state->outputs))
    return llvm::createStringError("the tensors passed to a host segment are not those it takes");
  std::array<int64_t, host::StatusWords> status = {};
  status[host::TripsLeft] = state->loopLimit;
  SmallVector<void *> arguments(inputs.size() + outputs.size());
  for (const Buffer &constant : state->constants)
    arguments.push_back(const_cast<int64_t *>(constant.data()));
  arguments.push_back(status.data());
  auto packed = llvm::map_to_vector(
      arguments, [](void *&pointer) -> void * { return static_cast<void *>(&pointer); });
  MutableArrayRef<void *> results = MutableArrayRef(arguments).slice(inputs.size(), outputs.size());

  host::Heap heap;
  bool finished = heap.serve([&] {
    // The caller's buffers may be unaligned, or overlap.
    for (auto [copy, input, parameter] : llvm::zip(arguments, inputs, state->inputs))
      copy =
          std::memcpy(host::Heap::allocate(parameter.getBytes()), input.data, parameter.getBytes());
    for (auto [result, parameter] : llvm::zip_equal(results, state->outputs))
      result = host::Heap::allocate(parameter.getBytes());
    state->function(packed.data());
  });
  if (!finished)
    return llvm::createStringError("out of memory in a host segment");
  if (status[host::Fault] != 0)
    return explainFault(state->checks[status[host::Fault] - 1], status[host::Offender]);
  for (auto [result, output, parameter] : llvm::zip_equal(results, outputs, state->outputs)) {
    if (parameter.element == ElementType::I48)
      for (int64_t &value :
           MutableArrayRef(static_cast<int64_t *>(result), llvm::product_of(parameter.shape)))
        value = llvm::SignExtend64<48>(value);
    std::memcpy(output.data, result, parameter.getBytes());
  }
  return llvm::Error::success();
}

} // namespace accel
