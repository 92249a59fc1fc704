#include "accel/Interpreter/Machine.h"

#include "Decoder.h"
#include "Executor.h"
#include "Host.h"
#include "LaneTracker.h"
#include "Overflow.h"
#include "ParallelRun.h"
#include "RowRules.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

namespace accel {

using namespace interpreter;

static llvm::Expected<SimdLevel> chooseSimdLevel(std::optional<SimdLevel> requested) {
  std::vector<SimdLevel> levels = supportedSimdLevels();
  llvm::StringRef name = requested ? nameOf(*requested) : std::getenv("ACCEL_SIMD");
  if (name.empty())
    return levels.back();
  if (auto level = parseEnum<SimdLevel>(name); level && llvm::is_contained(levels, *level))
    return *level;
  return makeError("{0} '{1}' is not one that this host has: {2}",
                   requested ? "the SIMD level" : "ACCEL_SIMD", name,
                   llvm::join(llvm::map_range(levels, nameOf<SimdLevel>), ", "));
}

class Machine::Impl {
public:
  Impl(const isa::Program &program, MachineOptions machineOptions, SimdLevel level)
      : program(program), options(std::move(machineOptions)), level(level),
        memories(program.target), host(program, options, kernelsFor(level), memories),
        liveness(program, memories), rowRules(program, memories, liveness),
        tracker(program, memories, liveness),
        executor(kernelsFor(level), program.target.lanes, memories) {}

  llvm::Error prepare() {
    if (options.check)
      if (llvm::Error error = tracker.checkLimits())
        return error;
    if (llvm::Error error = allocateMemories())
      return error;
    if (llvm::Error error = host.prepare())
      return error;
    if (llvm::Error error = decoded.decode(program, memories))
      return error;
    decoded.locateSources(memories);
    int64_t threads = options.check || options.observer ? 1 : threadCount(options.threads);
    if (threads > 1)
      threads = std::min(threads, usefulThreads(program));
    if (threads > 1)
      parallelRun.emplace(program, decoded, threads, kernelsFor(level), memories, host);
    return llvm::Error::success();
  }

  /// Undoes the last run, except in the cores' own memories.
  llvm::Error reset(InputArrays inputs) {
    running = false;
    if (llvm::Error error = host.takeInputs(inputs))
      return error;
    memories.forEach([&](int64_t, isa::Memory kind, Memory &memory) {
      if (kind == isa::Memory::Dram)
        memory.reset(edited);
    });
    decoded.dropMessages();
    edited = false;
    return llvm::Error::success();
  }

  llvm::Error start(InputArrays inputs) {
    if (llvm::Error error = reset(inputs))
      return error;
    for (int64_t core = 0; core < program.target.numCores(); ++core)
      resetCore(memories, core);
    tracker.reset();
    tracksLanes = options.check && !lanesAreProved;
    if (tracksLanes)
      if (llvm::Error error = llvm::joinErrors(liveness.reset(), rowRules.reset()))
        return error;
    running = true;
    phase = position = 0;
    return stopOnError(enterPhase());
  }

  /// Takes the host's steps up to the next instruction, and says whether there is one.
  llvm::Expected<bool> seekInstruction() {
    if (!running)
      return makeError("no run has been started");
    while (phase < phases.size() && position == phases[phase].size()) {
      ++phase;
      position = 0;
      if (llvm::Error error = stopOnError(enterPhase()))
        return error;
    }
    return phase < phases.size();
  }

  llvm::Expected<InstructionId> executeNext() {
    llvm::ArrayRef<Task> rest = llvm::ArrayRef(phases[phase]).drop_front(position++);
    const Task &task = rest.front();
    InstructionId id{static_cast<int32_t>(phase), task.core, task.index};
    if (tracksLanes) {
      tracker.track(id);
      if (llvm::Error error = stopOnError(rowRules.track(id)))
        return error;
    }
    if (options.check) {
      if (llvm::Error error = stopOnError(
              checkOverflow(program, id, memories, tracksLanes ? &liveness : nullptr, executor)))
        return error;
    }
    executor.executeFirst(rest);
    return id;
  }

  /// Executes the rest of the phase, with no check and no observer.
  void executePhase() {
    // In their own order, no task waits.
    std::ignore = executor.executeUntilBlocked(llvm::ArrayRef(phases[phase]).drop_front(position));
    position = phases[phase].size();
  }

  llvm::Error checkRange(MemoryLocation location, size_t bytes) const {
    if (location.core < 0 || location.core >= program.target.numCores())
      return makeError("there is no core {0}; the target has {1}", location.core,
                       program.target.numCores());
    int64_t size = memories.at(location.core, location.memory).size();
    if (location.address < 0 || location.address > size ||
        std::cmp_greater(bytes, size - location.address))
      return makeError("{0} bytes at address {1} lie outside the {2} bytes of core {3}'s {4}",
                       bytes, location.address, size, location.core, nameOf(location.memory));
    return llvm::Error::success();
  }

  const isa::Program &program;
  MachineOptions options;
  SimdLevel level;
  Memories memories;
  DecodedProgram decoded;
  Host host;
  Liveness liveness;
  RowRules rowRules;
  /// How `run` runs, if it takes several threads.
  std::optional<ParallelRun> parallelRun;
  bool running = false;
  bool tracksLanes = false;
  /// Whether `write` has changed a memory since the run started.
  bool edited = false;

private:
  llvm::Error allocateMemories() {
    const Target &target = program.target;
    llvm::Error error = llvm::Error::success();
    memories.forEach([&](int64_t core, isa::Memory kind, Memory &memory) {
      auto device = static_cast<size_t>(target.deviceIndexOf(core));
      std::array<int64_t, isa::numMemories> sizes = {
          target.deviceOf(core).scratchpadBytes, target.deviceOf(core).accumulatorBytes,
          device < program.dramBytes.size() ? program.dramBytes[device] : 0};
      if (!error)
        error = memory.allocate(sizes[static_cast<size_t>(kind)], options.prefill);
    });
    for (const isa::Constant &constant : program.constants)
      memories.at(constant.device * target.coresPerDevice, isa::Memory::Dram).addConstant(constant);
    return error;
  }

  llvm::Error track(const isa::HostStep &step) {
    if (const auto *upload = std::get_if<isa::Upload>(&step)) {
      liveness.track(*upload);
      rowRules.track(*upload);
    } else if (const auto *download = std::get_if<isa::Download>(&step)) {
      if (llvm::Error error = liveness.check(*download, static_cast<int32_t>(phase)))
        return error;
      return rowRules.check(*download);
    }
    return llvm::Error::success();
  }

  llvm::Error enterPhase() {
    if (phase == phases.size()) {
      lanesAreProved |= tracksLanes && !edited && tracker.summedOnlyLiveLanes();
      return llvm::Error::success();
    }
    for (const isa::HostStep &step : program.phases[phase].host) {
      if (tracksLanes)
        if (llvm::Error error = track(step))
          return error;
      if (llvm::Error error = host.execute(step))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error stopOnError(llvm::Error error) {
    if (error)
      running = false;
    return error;
  }

  LaneTracker tracker;
  /// Tags do not depend on values, so after a clean run only overflow is left to check.
  bool lanesAreProved = false;
  Executor executor;
  const std::vector<std::vector<Task>> &phases = decoded.phases;
  /// The next task is `phases[phase][position]`.
  size_t phase = 0;
  size_t position = 0;
};

llvm::Expected<Machine> Machine::create(const isa::Program &program, MachineOptions options) {
  llvm::Expected<SimdLevel> level = chooseSimdLevel(options.simd);
  if (!level)
    return level.takeError();
  auto impl = std::make_unique<Impl>(program, std::move(options), *level);
  if (llvm::Error error = impl->prepare())
    return error;
  return Machine(std::move(impl));
}

Machine::Machine(std::unique_ptr<Impl> impl) : impl(std::move(impl)) {}
Machine::Machine(Machine &&) noexcept = default;
Machine &Machine::operator=(Machine &&) noexcept = default;
Machine::~Machine() = default;

SimdLevel Machine::simdLevel() const { return impl->level; }

llvm::Error Machine::run(InputArrays inputs, OutputArrays outputs) {
  if (!impl->parallelRun) {
    if (llvm::Error error = start(inputs))
      return error;
    return finish(outputs);
  }
  if (llvm::Error error = impl->reset(inputs))
    return error;
  if (llvm::Error error = impl->parallelRun->run())
    return error;
  return impl->host.finish(outputs);
}

void Machine::resetState() {
  impl->running = false;
  impl->host.resetVariables();
}

llvm::Error Machine::start(InputArrays inputs) { return impl->start(inputs); }

llvm::Expected<std::optional<InstructionId>> Machine::step() {
  llvm::Expected<bool> more = impl->seekInstruction();
  if (!more)
    return more.takeError();
  if (!*more)
    return std::nullopt;
  llvm::Expected<InstructionId> id = impl->executeNext();
  if (!id)
    return id.takeError();
  if (impl->options.observer)
    impl->options.observer(*this, *id);
  return *id;
}

llvm::Error Machine::runThrough(InstructionId last) {
  std::optional<InstructionId> id;
  do {
    if (llvm::Error error = step().moveInto(id))
      return error;
  } while (id && *id != last);
  if (!id)
    return makeError("the program ended before instruction {0} of core {1} in phase {2}",
                     last.index, last.core, last.phase);
  return llvm::Error::success();
}

llvm::Error Machine::finish(OutputArrays outputs) {
  while (true) {
    llvm::Expected<bool> more = impl->seekInstruction();
    if (!more)
      return more.takeError();
    if (!*more)
      return impl->host.finish(outputs);
    if (!impl->options.check && !impl->options.observer)
      impl->executePhase();
    else if (llvm::Error error = step().takeError())
      return error;
  }
}

int64_t Machine::memorySize(int32_t core, isa::Memory memory) const {
  bool exists = core >= 0 && core < impl->program.target.numCores();
  return exists ? impl->memories.at(core, memory).size() : 0;
}

llvm::Error Machine::read(MemoryLocation from, llvm::MutableArrayRef<uint8_t> bytes) const {
  if (llvm::Error error = impl->checkRange(from, bytes.size()))
    return error;
  impl->memories.at(from.core, from.memory).read(from.address, bytes);
  return llvm::Error::success();
}

llvm::Error Machine::write(MemoryLocation to, llvm::ArrayRef<uint8_t> bytes) {
  if (!impl->running)
    return makeError("no run has been started");
  if (llvm::Error error = impl->checkRange(to, bytes.size()))
    return error;
  auto size = static_cast<int64_t>(bytes.size());
  Memory &memory = impl->memories.at(to.core, to.memory);
  if (memory.expectWrite(to.address, to.address + size))
    impl->decoded.locateSources(impl->memories);
  impl->decoded.forgetPackings();
  llvm::copy(bytes, memory.data() + to.address);
  impl->edited = true;
  if (impl->tracksLanes) {
    impl->liveness.markLive(to, size);
    impl->rowRules.preload(to, size);
  }
  return llvm::Error::success();
}

} // namespace accel
