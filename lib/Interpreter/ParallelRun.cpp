#include "ParallelRun.h"

#include "accel/ISA/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::interpreter {

/// The cores that have instructions, in order.
static std::vector<int32_t> busyCoresOf(const isa::Program &program) {
  std::vector<int32_t> cores;
  for (int32_t core = 0; core < program.target.numCores(); ++core)
    if (llvm::any_of(program.phases, [&](const isa::Phase &phase) {
          return !phase.cores.empty() && !phase.cores[core].empty();
        }))
      cores.push_back(core);
  return cores;
}

/// Whether any of the cores of one device touches DRAM between the first and the last byte that
/// another writes.
static bool mayRace(llvm::ArrayRef<std::vector<isa::Instruction>> cores, int64_t lanes) {
  std::vector<std::pair<size_t, isa::Range>> accesses;
  std::vector<isa::Range> written(cores.size(), {isa::Memory::Dram, true, INT64_MAX, 0});
  for (auto [core, code] : llvm::enumerate(cores))
    for (const isa::Instruction &instruction : code)
      for (const isa::Range &range : isa::rangesOf(instruction.operation, lanes)) {
        if (range.memory != isa::Memory::Dram)
          continue;
        accesses.emplace_back(core, range);
        if (range.written) {
          written[core].begin = std::min(written[core].begin, range.begin);
          written[core].end = std::max(written[core].end, range.end);
        }
      }
  for (auto [writer, hull] : llvm::enumerate(written))
    for (const auto &[core, range] : accesses)
      if (core != writer && conflict(hull, range))
        return true;
  return false;
}

int64_t usefulThreads(const isa::Program &program) {
  auto perDevice = static_cast<size_t>(program.target.coresPerDevice);
  for (const isa::Phase &phase : program.phases)
    for (size_t first = 0; perDevice > 1 && first < phase.cores.size(); first += perDevice)
      if (mayRace(llvm::ArrayRef(phase.cores).slice(first, perDevice), program.target.lanes))
        return 1;
  return std::ssize(busyCoresOf(program));
}

ParallelRun::ParallelRun(const isa::Program &program, const DecodedProgram &decoded,
                         int64_t threads, const Kernels &kernels, Memories &memories, Host &host)
    : program(program), memories(memories), host(host), threadOfCore(program.target.numCores()),
      phases(decoded.phases.size()), barrier(threads) {
  std::vector<int32_t> cores = busyCoresOf(program);
  for (auto [rank, core] : llvm::enumerate(cores))
    threadOfCore[core] = rank * threads / cores.size();
  for (int64_t thread = 0; thread < threads; ++thread)
    executors.emplace_back(kernels, program.target.lanes, memories);
  for (auto [jobs, tasks] : llvm::zip_equal(phases, decoded.phases))
    for (llvm::ArrayRef<Task> rest = tasks; !rest.empty();) {
      int32_t core = rest.front().core;
      auto stretch = rest.take_while([&](const Task &task) { return task.core == core; });
      jobs[core].home = threadOfCore[core];
      jobs[core].stretches.push_back(stretch);
      rest = rest.drop_front(stretch.size());
    }
}

llvm::Error ParallelRun::run() {
  failure.reset();
  for (Jobs &jobs : phases)
    for (Job &job : llvm::make_second_range(jobs)) {
      job.later = job.stretches;
      job.done = false;
    }
  onThreads(executors.size(), [&](size_t thread) {
    for (auto [core, owner] : llvm::enumerate(threadOfCore))
      if (owner == thread)
        resetCore(memories, static_cast<int64_t>(core));
    for (auto [phase, jobs] : llvm::zip_equal(program.phases, phases)) {
      if (!takeHostSteps(phase, thread))
        return;
      execute(jobs, thread);
    }
  });
  return failure ? llvm::createStringError(*failure) : llvm::Error::success();
}

/// The uploads that end the list are shared out. The first thread takes the steps before them.
bool ParallelRun::takeHostSteps(const isa::Phase &phase, size_t thread) {
  llvm::ArrayRef<isa::HostStep> serial = phase.host;
  while (!serial.empty() && std::holds_alternative<isa::Upload>(serial.back()))
    serial = serial.drop_back();
  if (!serial.empty()) {
    for (const isa::HostStep &step : serial)
      if (thread == 0 && !failure)
        if (llvm::Error error = host.execute(step))
          failure = llvm::toString(std::move(error));
    barrier.arriveAndWait();
    if (failure)
      return false;
  }
  int64_t coresPerDevice = program.target.coresPerDevice;
  for (const isa::HostStep &step : llvm::drop_begin(phase.host, serial.size()))
    if (threadOfCore[std::get<isa::Upload>(step).device * coresPerDevice] == thread)
      llvm::cantFail(host.execute(step));
  barrier.arriveAndWait();
  return true;
}

bool ParallelRun::Job::tryToAdvance(Executor &executor) {
  if (done || taken.test() || taken.test_and_set(std::memory_order_acquire))
    return false;
  const Task *first = current.data();
  while ((current = executor.executeUntilBlocked(current)).empty() && !later.empty())
    current = later.consume_front();
  bool moved = current.data() != first;
  done = current.empty();
  taken.clear(std::memory_order_release);
  return moved;
}

/// Returns when every job is done.
void ParallelRun::execute(Jobs &jobs, size_t thread) {
  auto list = llvm::make_second_range(jobs);
  auto isDone = [&] { return llvm::all_of(list, [](Job &job) { return job.done.load(); }); };
  auto atHome = [&](Job &job) { return job.home == thread && job.tryToAdvance(executors[thread]); };
  auto away = [&](Job &job) { return job.home != thread && job.tryToAdvance(executors[thread]); };
  while (!isDone())
    pollUntil(
        [&] { return llvm::count_if(list, atHome) != 0 || llvm::any_of(list, away) || isDone(); });
}

} // namespace accel::interpreter
