// The runtime.
#include "Support.h"

#include "accel/ISA/ProgramFile.h"
#include "accel/Runtime/Floats.h"
#include "accel/Runtime/Report.h"
#include "accel/Runtime/Session.h"

#include <mutex>

namespace accel::python {
namespace {

/// An element type's name, a shape, and the elements as bytes.
using Input = std::tuple<std::string, Shape, Buffer>;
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

  const isa::Program &program() const { return session->program(); }

  void reset() {
    exclusively([&] { session->resetState(); });
  }

  std::vector<Output> run(const std::vector<Input> &inputs, bool floats) {
    std::vector<ArrayView> views;
    views.reserve(inputs.size());
    for (const auto &[element, shape, data] : inputs)
      views.push_back({named<ElementType>(element), shape, {data.data(), data.size()}});
    std::vector<Output> outputs;
    for (Array &array : exclusively(
             [&] { return valueOf(floats ? runOnFloats(*session, views) : session->run(views)); }))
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
    return withoutGil([&] {
      std::scoped_lock turn(mutex);
      return function();
    });
  }

  std::unique_ptr<Session> session;
  std::mutex mutex;
};

void printFile(const Session &session, llvm::raw_ostream &stream) {
  isa::encodeProgram(session.program(), stream);
}

/// The element type, the shape, the name, the scale and the zero point of each of `tensors`.
auto describe(const isa::Program &program, llvm::ArrayRef<int32_t> tensors) {
  std::vector<std::tuple<std::string, Shape, std::string, double, int64_t>> described;
  for (int32_t index : tensors) {
    const isa::HostTensor &tensor = program.tensors[index];
    described.emplace_back(nameOf(tensor.type), tensor.shape, readable(tensor.name), tensor.scale,
                           tensor.zeroPoint);
  }
  return described;
}

} // namespace

void bindSession(nb::module_ &module) {
  using Stream = llvm::raw_ostream;
  auto text = [](void (*printer)(const Session &, Stream &)) {
    return [printer](SharedSession &self) { return self.print(printer); };
  };
  nb::class_<SharedSession>(module, "Session")
      .def(nb::init<const nb::bytes &, bool, unsigned, const path &>())
      .def("inputs",
           [](SharedSession &self) { return describe(self.program(), self.program().inputs); })
      .def("outputs",
           [](SharedSession &self) { return describe(self.program(), self.program().outputs); })
      .def("has_state", [](SharedSession &self) { return !self.program().variables.empty(); })
      .def("reset", &SharedSession::reset)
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

} // namespace accel::python
