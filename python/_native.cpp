// The compiler and the runtime, as the Python package needs them. accel/_native.pyi has the types.
#include "accel/Compiler/Compiler.h"
#include "accel/Compiler/Diagnostics.h"
#include "accel/ISA/ProgramFile.h"
#include "accel/Runtime/Report.h"
#include "accel/Runtime/Session.h"
#include "accel/Support/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Signals.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <mutex>
#include <new>
#include <stdexcept>

using namespace accel;
namespace nb = nanobind;
using namespace nb::literals;
using std::filesystem::path;

namespace {

// nanobind turns these into Python's exceptions. Neither passes through accel's libraries.
struct AccelError : std::runtime_error {
  using runtime_error::runtime_error;
};
struct CompileError : AccelError {
  using AccelError::AccelError;
};

/// Python takes UTF-8 only, and a message may quote a damaged file or a file's name.
std::string readable(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

void raiseIf(llvm::Error error) {
  if (error)
    throw AccelError(readable(toString(std::move(error))));
}

template <typename T>
T valueOf(llvm::Expected<T> result) {
  raiseIf(result.takeError());
  return std::move(*result);
}

template <typename Enum>
Enum named(const std::string &name) {
  if (std::optional<Enum> value = parseEnum<Enum>(name))
    return *value;
  std::vector<std::string> names(enumNames<Enum>.begin(), enumNames<Enum>.end());
  throw std::invalid_argument("'" + name + "' is none of " + llvm::join(names, ", "));
}

template <typename Function>
auto withoutGil(Function function) {
  nb::gil_scoped_release released;
  return function();
}

std::string printed(Printer print) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  print(stream);
  return text;
}

llvm::StringRef viewOf(const nb::bytes &bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes bytesOf(const std::string &data) { return nb::bytes(data.data(), data.size()); }

using Shape = std::vector<int64_t>;
/// An element type's name, a shape, and the elements as bytes.
using Input =
    std::tuple<std::string, Shape, nb::ndarray<const uint8_t, nb::c_contig, nb::device::cpu>>;
using Output = std::tuple<std::string, Shape, nb::ndarray<nb::numpy, uint8_t>>;

Output release(Array array) {
  using Bytes = std::vector<uint8_t>;
  auto *data = new Bytes(std::move(array.data));
  nb::capsule owner(data, [](void *bytes) noexcept { delete static_cast<Bytes *>(bytes); });
  return {std::string(nameOf(array.type)), array.shape, {data->data(), {data->size()}, owner}};
}

/// A session that Python's threads may share.
class SharedSession {
public:
  SharedSession(const nb::bytes &data, bool check, unsigned threads, const path &hostLibrary) {
    SessionOptions options{.machine = {.check = check, .threads = threads},
                           .hostLibrary = hostLibrary};
    llvm::StringRef file = viewOf(data);
    session = withoutGil([&] {
      auto copy = llvm::MemoryBuffer::getMemBufferCopy(file, "program");
      return valueOf(Session::create(valueOf(isa::decodeProgram(std::move(copy))), options));
    });
  }

  std::vector<std::pair<std::string, Shape>> types(std::vector<int32_t> isa::Program::*side) const {
    std::vector<std::pair<std::string, Shape>> types;
    for (int32_t index : session->program().*side) {
      const isa::HostTensor &tensor = session->program().tensors[index];
      types.emplace_back(nameOf(tensor.type), tensor.shape);
    }
    return types;
  }

  std::vector<Output> run(const std::vector<Input> &inputs) {
    std::vector<ArrayView> views;
    views.reserve(inputs.size());
    for (const auto &[element, shape, data] : inputs)
      views.push_back({named<ElementType>(element), shape, {data.data(), data.size()}});
    std::vector<Output> outputs;
    for (Array &array : exclusively([&] { return valueOf(session->run(views)); }))
      outputs.push_back(release(std::move(array)));
    return outputs;
  }

  std::string print(void (*printer)(const Session &, llvm::raw_ostream &)) {
    return exclusively([&] { return printed([&](auto &stream) { printer(*session, stream); }); });
  }

private:
  /// The GIL goes first, so that a thread that waits for its turn holds up no other.
  template <typename Function>
  std::invoke_result_t<Function> exclusively(Function function) {
    nb::gil_scoped_release released;
    std::scoped_lock turn(mutex);
    return function();
  }

  std::unique_ptr<Session> session;
  std::mutex mutex;
};

void printFile(const Session &session, llvm::raw_ostream &stream) {
  isa::encodeProgram(session.program(), stream);
}

void bindSession(nb::module_ &module) {
  using Stream = llvm::raw_ostream;
  auto text = [](void (*printer)(const Session &, Stream &)) {
    return [printer](SharedSession &self) { return self.print(printer); };
  };
  nb::class_<SharedSession>(module, "Session")
      .def(nb::init<const nb::bytes &, bool, unsigned, const path &>())
      .def("inputs", [](SharedSession &self) { return self.types(&isa::Program::inputs); })
      .def("outputs", [](SharedSession &self) { return self.types(&isa::Program::outputs); })
      .def("run", &SharedSession::run)
      .def("encode", [](SharedSession &self) { return bytesOf(self.print(printFile)); })
      .def("statistics",
           text([](const Session &s, Stream &to) { printStatisticsJson(s.statistics(), to); }))
      .def("summary", text([](const Session &s, Stream &to) { printSummary(s.statistics(), to); }))
      .def("trace",
           text([](const Session &s, Stream &to) { printTrace(s.program(), s.timeline(), to); }))
      .def("report", text([](const Session &s, Stream &to) {
             printReport(s.program(), s.timeline(), s.statistics(), to);
           }));
}

/// The program file, and the warnings and remarks on the way to it.
std::pair<std::string, std::string> compileText(llvm::StringRef text, llvm::StringRef name,
                                                const ReadOptions &read,
                                                const CompileOptions &options) {
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  printDiagnostics(context, "accel", stream);
  mlir::FailureOr<Model> model =
      readModel(llvm::MemoryBuffer::getMemBufferCopy(text, name), context, read);
  mlir::FailureOr<isa::Program> program;
  if (succeeded(model))
    program = compileFunction(model->entry, options);
  if (failed(program))
    throw CompileError(readable(llvm::StringRef(messages).rtrim().str()));
  return {printed([&](llvm::raw_ostream &file) { isa::encodeProgram(*program, file); }),
          readable(messages)};
}

std::pair<nb::bytes, std::string>
compile(const nb::bytes &text, const path &name, const std::string &target, bool baseline,
        bool optimize, bool noHost, const std::string &partition, const std::string &objective,
        const std::string &aggregation, const std::string &switchAt, const std::string &entry,
        std::optional<int64_t> batch, const std::vector<Shape> &inputShapes) {
  ReadOptions read{.entry = entry, .batch = batch};
  for (const Shape &shape : inputShapes)
    read.inputShapes.push_back(
        printed([&](auto &stream) { llvm::interleave(shape, stream, "x"); }));
  CompileOptions options{.target = valueOf(parseTarget(target)),
                         .asPublished = !optimize,
                         .noHost = noHost,
                         .measureBaseline = baseline,
                         .partition = {named<PartitionMode>(partition), named<Objective>(objective),
                                       named<Aggregation>(aggregation), switchAt}};
  llvm::StringRef source = viewOf(text);
  auto [file, messages] =
      withoutGil([&] { return compileText(source, name.native(), read, options); });
  return {bytesOf(file), messages};
}

std::vector<std::string> namesOfBuiltInTargets() {
  std::vector<std::string> names;
  for (const Target &target : builtInTargets())
    names.push_back(target.name);
  return names;
}

void writeFiles(const std::vector<std::pair<path, nb::bytes>> &contents) {
  // LLVM takes the signals over to remove unfinished files, and would keep them from Python.
  llvm::scope_exit giveSignalsBack([] { llvm::sys::unregisterHandlers(); });
  OutputFiles files;
  for (const auto &[name, data] : contents)
    raiseIf(files.add(name.native(), [&](llvm::raw_ostream &stream) { stream << viewOf(data); }));
  raiseIf(files.commit());
}

} // namespace

NB_MODULE(_native, module) {
  // A MemoryError, as from `new`, where LLVM's containers would abort.
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { throw std::bad_alloc(); });
  module.attr("version") = ACCEL_VERSION;
  nb::exception<AccelError> base(module, "AccelError", PyExc_RuntimeError);
  nb::exception<CompileError> derived(module, "CompileError", base);
  bindSession(module);
  module.def("compile", compile, "text"_a, "name"_a, "target"_a, "baseline"_a, "optimize"_a = true,
             "no_host"_a = false, "partition"_a = "auto", "objective"_a = "latency",
             "aggregation"_a = "auto", "switch_at"_a = "", "entry"_a = "", "batch"_a = nb::none(),
             "input_shapes"_a = nb::tuple());
  module.def("built_in_targets", namesOfBuiltInTargets);
  module.def("load_target",
             [](const path &name) { return printTarget(valueOf(loadTarget(name.native()))); });
  module.def("parse_target",
             [](const std::string &text) { return printTarget(valueOf(parseTarget(text))); });
  module.def("write_files", writeFiles);
}
