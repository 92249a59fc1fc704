#include "accel-c/Runtime.h"

#include "accel/ISA/ProgramFile.h"
#include "accel/Runtime/Report.h"
#include "accel/Runtime/Session.h"
#include "accel/Support/Text.h"

#include <dlfcn.h>

using namespace accel;

static_assert(AccelTypeBool == static_cast<int>(ElementType::Bool));
static_assert(AccelMemoryDram == static_cast<int>(isa::Memory::Dram));

struct AccelSession {
  std::unique_ptr<Session> session;
  std::vector<Array> outputs;
  std::string text;
};

namespace {

thread_local std::string lastError;

bool succeeded(llvm::Error error) {
  if (!error)
    return true;
  lastError = llvm::toString(std::move(error));
  return false;
}

SessionOptions unwrap(const AccelSessionOptions *given) {
  AccelSessionOptions values = given ? *given : AccelSessionOptions{};
  SessionOptions options;
  options.machine.check = values.check;
  options.machine.prefill = values.prefill;
  options.machine.threads = values.threads;
  if (values.hostLoopLimit > 0)
    options.hostLoopLimit = values.hostLoopLimit;
  if (Dl_info library; dladdr(reinterpret_cast<void *>(succeeded), &library))
    options.hostLibrary = hostLibraryBeside(library.dli_fname);
  return options;
}

std::vector<ArrayView> unwrap(const AccelArray *arrays, size_t count) {
  std::vector<ArrayView> views;
  for (const AccelArray &array : llvm::ArrayRef(arrays, count))
    views.push_back({static_cast<ElementType>(array.type),
                     {array.shape, array.rank},
                     {static_cast<const uint8_t *>(array.data), array.bytes}});
  return views;
}

AccelSession *wrap(llvm::Expected<std::unique_ptr<Session>> session) {
  return succeeded(session.takeError()) ? new AccelSession{std::move(*session), {}, {}} : nullptr;
}

AccelArray wrap(ElementType type, llvm::ArrayRef<int64_t> shape, const void *data) {
  return {static_cast<AccelElementType>(type), shape.size(), shape.data(), data,
          static_cast<size_t>(arrayBytes(type, shape))};
}

void fill(AccelArray *array, const isa::HostTensor &tensor) {
  *array = wrap(tensor.type, tensor.shape, nullptr);
}

void fill(AccelPort *port, const isa::HostTensor &tensor) {
  *port = {tensor.name.c_str(), tensor.scale, tensor.zeroPoint};
}

bool describe(const isa::Program &program, llvm::ArrayRef<int32_t> tensors, size_t index,
              auto *description) {
  if (index >= tensors.size())
    return succeeded(makeError("there is no array {0}: there are {1}", index, tensors.size()));
  fill(description, program.tensors[tensors[index]]);
  return true;
}

/// The machine that has `memory`. C lets an enum hold any number.
Machine *machineWith(AccelSession *self, unsigned memory) {
  if (memory >= isa::numMemories) {
    succeeded(makeError("there is no memory {0}", memory));
    return nullptr;
  }
  Machine *machine = self->session->machine();
  if (!machine)
    succeeded(makeError("no run has been started"));
  return machine;
}

template <typename Print>
const char *printText(AccelSession *self, Print print) {
  self->text.clear();
  llvm::raw_string_ostream stream(self->text);
  print(*self->session, stream);
  return self->text.c_str();
}

} // namespace

const char *accelLastError() { return lastError.c_str(); }

AccelSession *accelSessionLoad(const char *path, const AccelSessionOptions *options) {
  return wrap(Session::load(path, unwrap(options)));
}

AccelSession *accelSessionLoadBytes(const void *bytes, size_t size,
                                    const AccelSessionOptions *options) {
  llvm::Expected<isa::Program> program = isa::decodeProgram(
      llvm::MemoryBuffer::getMemBufferCopy({static_cast<const char *>(bytes), size}));
  if (!succeeded(program.takeError()))
    return nullptr;
  return wrap(Session::create(std::move(*program), unwrap(options)));
}

void accelSessionDestroy(AccelSession *session) { delete session; }

size_t accelSessionNumInputs(const AccelSession *self) {
  return self->session->program().inputs.size();
}

size_t accelSessionNumOutputs(const AccelSession *self) {
  return self->session->program().outputs.size();
}

bool accelSessionGetInput(const AccelSession *self, size_t index, AccelArray *input) {
  const isa::Program &program = self->session->program();
  return describe(program, program.inputs, index, input);
}

bool accelSessionGetOutput(const AccelSession *self, size_t index, AccelArray *output) {
  const isa::Program &program = self->session->program();
  if (index >= self->outputs.size())
    return describe(program, program.outputs, index, output);
  const Array &array = self->outputs[index];
  *output = wrap(array.type, array.shape, array.data.data());
  return true;
}

bool accelSessionGetInputPort(const AccelSession *self, size_t index, AccelPort *port) {
  const isa::Program &program = self->session->program();
  return describe(program, program.inputs, index, port);
}

bool accelSessionGetOutputPort(const AccelSession *self, size_t index, AccelPort *port) {
  const isa::Program &program = self->session->program();
  return describe(program, program.outputs, index, port);
}

void accelSessionResetState(AccelSession *self) { self->session->resetState(); }

bool accelSessionRun(AccelSession *self, const AccelArray *inputs, size_t numInputs) {
  // The last outputs may be these inputs.
  std::vector<Array> last = std::exchange(self->outputs, {});
  return succeeded(self->session->run(unwrap(inputs, numInputs)).moveInto(self->outputs));
}

bool accelSessionStart(AccelSession *self, const AccelArray *inputs, size_t numInputs) {
  std::vector<Array> last = std::exchange(self->outputs, {});
  return succeeded(self->session->start(unwrap(inputs, numInputs)).takeError());
}

int accelSessionStep(AccelSession *self, AccelStep *step) {
  std::optional<InstructionId> id;
  if (!succeeded(self->session->step().moveInto(id)))
    return -1;
  if (!id)
    return 0;
  const isa::Event &event = self->session->timeline().events[id->phase][id->core][id->index];
  *step = {id->phase, id->core, id->index, event.start, event.finish};
  return 1;
}

bool accelSessionFinish(AccelSession *self) {
  return succeeded(self->session->finish().moveInto(self->outputs));
}

bool accelSessionRead(AccelSession *self, int32_t core, AccelMemory memory, int64_t address,
                      void *bytes, size_t size) {
  Machine *machine = machineWith(self, memory);
  return machine && succeeded(machine->read({core, static_cast<isa::Memory>(memory), address},
                                            {static_cast<uint8_t *>(bytes), size}));
}

bool accelSessionWrite(AccelSession *self, int32_t core, AccelMemory memory, int64_t address,
                       const void *bytes, size_t size) {
  Machine *machine = machineWith(self, memory);
  return machine && succeeded(machine->write({core, static_cast<isa::Memory>(memory), address},
                                             {static_cast<const uint8_t *>(bytes), size}));
}

int64_t accelSessionCycles(const AccelSession *self) { return self->session->timeline().cycles; }

const char *accelSessionStatsJson(AccelSession *self) {
  return printText(self, [](const Session &session, llvm::raw_ostream &stream) {
    printStatisticsJson(session.statistics(), stream);
  });
}

const char *accelSessionTraceJson(AccelSession *self) {
  return printText(self, [](const Session &session, llvm::raw_ostream &stream) {
    printTrace(session.program(), session.timeline(), stream);
  });
}

const char *accelSessionReportHtml(AccelSession *self) {
  return printText(self, [](const Session &session, llvm::raw_ostream &stream) {
    printReport(session.program(), session.timeline(), session.statistics(), stream);
  });
}
