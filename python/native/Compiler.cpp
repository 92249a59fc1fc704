// The compiler.
#include "Support.h"

#include "accel/Compiler/Compiler.h"
#include "accel/Compiler/Convert.h"
#include "accel/Conversion/Import.h"
#include "accel/Conversion/OnnxToTosa.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/ISA/ProgramFile.h"
#include "accel/Reader/BatchEntries.h"
#include "accel/Reader/Diagnostics.h"
#include "accel/Transforms/OptimizeFor.h"

using namespace nanobind::literals;

namespace accel::python {
namespace {

/// accel.source.Source.
using Source = std::tuple<nb::bytes, path, std::map<std::string, Buffer>, bool>;
/// What the compiler made, and its warnings and remarks on the way.
using Product = std::pair<nb::bytes, std::string>;

/// Reads `source` without the GIL, and lets `print` make something of the model.
Product process(const Source &source, ReadOptions read,
                llvm::function_ref<mlir::LogicalResult(Model &, llvm::raw_ostream &)> print) {
  const auto &[text, name, resources, hasOnnx] = source;
  for (const auto &[key, bytes] : resources)
    read.resources[key] = {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
  read.hasOnnx = hasOnnx;
  llvm::StringRef contents = viewOf(text);
  std::string product, messages;
  bool succeeded = withoutGil([&] {
    llvm::raw_string_ostream productStream(product), messageStream(messages);
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    printDiagnostics(context, "accel", messageStream);
    mlir::FailureOr<Model> model =
        readModel(llvm::MemoryBuffer::getMemBuffer(contents, name.native()), context, read);
    return mlir::succeeded(model) && mlir::succeeded(print(*model, productStream));
  });
  messages = readable(llvm::StringRef(messages).rtrim().str());
  if (!succeeded)
    throw CompileError(messages);
  return {bytesOf(product), messages};
}

ReadOptions readOptions(const std::string &entry, std::optional<int64_t> batch,
                        const std::vector<Shape> &inputShapes) {
  ReadOptions read{.entry = entry, .batch = batch};
  for (const Shape &shape : inputShapes)
    read.inputShapes.push_back(
        printed([&](auto &stream) { llvm::interleave(shape, stream, "x"); }));
  return read;
}

Product compile(const Source &source, const std::string &target, bool baseline, bool optimize,
                bool noHost, const std::string &partition, const std::string &objective,
                const std::string &aggregation, const std::string &switchAt,
                const std::string &entry, std::optional<int64_t> batch,
                const std::vector<Shape> &inputShapes) {
  CompileOptions options{.target = valueOf(parseTarget(target)),
                         .asPublished = !optimize,
                         .noHost = noHost,
                         .measureBaseline = baseline,
                         .partition = {named<PartitionMode>(partition), named<Objective>(objective),
                                       named<Aggregation>(aggregation), switchAt}};
  return process(source, readOptions(entry, batch, inputShapes),
                 [&](Model &model, llvm::raw_ostream &file) {
                   mlir::FailureOr<isa::Program> program = compileFunction(model.entry, options);
                   if (succeeded(program))
                     isa::encodeProgram(*program, file);
                   return mlir::LogicalResult(program);
                 });
}

Product convert(const Source &source, const std::string &dialect) {
  auto wanted = named<StandardDialect>(dialect);
  return process(source, {}, [&](Model &model, llvm::raw_ostream &text) {
    if (failed(convertFunction(model.entry, wanted)))
      return mlir::failure();
    model.module->print(text, mlir::OpPrintingFlags().enableDebugInfo());
    return mlir::success();
  });
}

void printGeneric(Model &model, llvm::raw_ostream &text) {
  model.module->print(text, mlir::OpPrintingFlags().enableDebugInfo().printGenericOpForm());
}

/// The model in generic form: as it was read, or as `step` leaves it for a profile.
Product rewrite(const Source &source, const std::string &step, const std::string &profile,
                bool assumeFinite, const std::string &entry, std::optional<int64_t> batch,
                const std::vector<Shape> &inputShapes) {
  BackEndProfile backEnd = valueOf(parseProfile(profile, "the profile"));
  return process(
      source, readOptions(entry, batch, inputShapes), [&](Model &model, llvm::raw_ostream &text) {
        mlir::DialectRegistry registry;
        registerOptimizeDependencies(registry);
        model.module->getContext()->appendDialectRegistry(registry);
        for (llvm::StringRef name : registry.getDialectNames())
          model.module->getContext()->getOrLoadDialect(name);
        if ((step == "optimize" &&
             failed(optimizeFor(model.entry, backEnd, {.assumeFinite = assumeFinite}))) ||
            (step == "export" && (failed(importFunction(model.entry)) ||
                                  failed(exportFor(model.entry, backEnd, assumeFinite)))))
          return mlir::failure();
        printGeneric(model, text);
        return mlir::success();
      });
}

/// Doubles: the amount of each charge, for each step.
nb::bytes charges(const Source &source, const std::string &profile) {
  BackEndProfile backEnd = valueOf(parseProfile(profile, "the profile"));
  return process(source, {},
                 [&](Model &model, llvm::raw_ostream &bytes) {
                   for (const Charges &step : listCharges(model.entry, backEnd))
                     bytes.write(reinterpret_cast<const char *>(step.amounts.data()),
                                 sizeof step.amounts);
                   return mlir::success();
                 })
      .first;
}

nb::bytes findCombiningLayer(const Source &source) {
  return process(source, {},
                 [](Model &model, llvm::raw_ostream &name) {
                   if (mlir::Operation *op = findOpThatCombinesEntries(model.entry))
                     name << layerName(op->getLoc());
                   return mlir::success();
                 })
      .first;
}

} // namespace

void bindCompiler(nb::module_ &module) {
  module.def("compile", compile, "source"_a, "target"_a, "baseline"_a, "optimize"_a = true,
             "no_host"_a = false, "partition"_a = "auto", "objective"_a = "latency",
             "aggregation"_a = "auto", "switch_at"_a = "", "entry"_a = "", "batch"_a = nb::none(),
             "input_shapes"_a = nb::tuple());
  module.def("convert", convert);
  module.def("rewrite", rewrite, "source"_a, "step"_a, "profile"_a, "assume_finite"_a = false,
             "entry"_a = "", "batch"_a = nb::none(), "input_shapes"_a = nb::tuple());
  module.def("charges", charges);
  module.def("load_profile",
             [](const path &name) { return printProfile(valueOf(loadProfile(name.native()))); });
  module.def("built_in_profiles", [] {
    llvm::SmallVector<llvm::StringRef> names = builtInProfiles();
    return std::vector<std::string>(names.begin(), names.end());
  });
  module.def("find_combining_layer", findCombiningLayer);
  module.attr("probed_entries") = probedEntries;
  module.def("onnx_ops", listOnnxOps);
}

} // namespace accel::python
