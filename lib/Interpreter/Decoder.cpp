#include "Decoder.h"

#include "Kernels.h"
#include "Liveness.h"
#include "Repeats.h"

#include "accel/ISA/Ranges.h"
#include "accel/Support/Text.h"

#include "llvm/Support/MathExtras.h"

namespace accel::interpreter {
namespace {

/// False only if each loop's stride clears all that the smaller strides reach.
bool mayRepeatRows(const isa::Operand &operand, const isa::Block &block, int64_t lanes) {
  if (operand.ringLines != 0 && block.height > operand.ringLines)
    return true;
  bool wraps = operand.ringLines != 0 && operand.firstLine + block.height > operand.ringLines;
  std::array<std::pair<int64_t, int64_t>, 3> loops = {
      {{std::abs(operand.lineStride), wraps ? operand.ringLines : block.height},
       {std::abs(operand.pixelStride), block.width},
       {std::abs(operand.rowStride), block.rows}}};
  llvm::sort(loops);
  int64_t reach = lanes * byteSize(operand.type);
  for (auto [stride, count] : loops) {
    if (count > 1 && stride < reach)
      return true;
    reach += (count - 1) * stride;
  }
  return false;
}

bool outputOverlaps(const isa::Operation &operation, llvm::ArrayRef<isa::Range> ranges,
                    int64_t lanes) {
  for (const isa::Range &written : ranges)
    for (const isa::Range &read : ranges)
      if (written.written && !read.written && conflict(written, read))
        return true;
  return std::visit(
      [&](const auto &op) {
        if constexpr (requires { op.output; })
          return mayRepeatRows(op.output, op.block, lanes);
        return false;
      },
      operation);
}

/// At most how many bytes the kernels need to lay out the window of `op`. With pads, a small input
/// can stand for a window of any size.
template <typename Op>
double windowBytes(const Op &op, int64_t lanes) {
  if constexpr (requires { op.window; }) {
    auto entries = [](const isa::WindowAxis &axis, double outputs) {
      return std::min(outputs * axis.kernel,
                      (outputs - 1) * axis.stride + (axis.kernel - 1.0) * axis.dilation + 1);
    };
    double bytes = entries(op.window.y, op.block.height) *
                   (entries(op.window.x, op.block.width) + 3) * 4 * vectorLanes;
    if constexpr (std::is_same_v<Op, isa::Matmul>)
      bytes *= 1.0 * op.groups * op.inputRows * llvm::divideCeil(lanes, vectorLanes);
    return bytes;
  }
  return 0;
}

void expectAccesses(int32_t core, llvm::ArrayRef<isa::Range> ranges, Memories &memories) {
  for (const isa::Range &range : ranges)
    if (range.written)
      memories.at(core, range.memory).expectWrite(range.begin, range.end);
  // A load reads both parts of a ring through one pointer.
  isa::Range loaded = coverReads(ranges);
  if (loaded.memory == isa::Memory::Dram)
    memories.at(core, isa::Memory::Dram).expectRead(loaded.begin, loaded.end);
}

/// About as many bytes as the kernel has time to fetch.
int64_t fetchCapacity(const isa::Matmul &op, int64_t lanes) {
  return op.block.pixels() * op.tiles() * lanes * lanes * byteSize(op.weightType) / 48;
}

/// Spreads each load's bytes over the few matmuls before it, the last bytes over the last.
void planFetches(llvm::MutableArrayRef<Task> tasks, int64_t lanes) {
  constexpr int64_t minBytes = 2 << 10, maxWaitingBytes = 128 << 10;
  std::deque<llvm::ArrayRef<uint8_t>> waiting;
  int64_t waitingBytes = 0;
  for (Task &task : llvm::reverse(tasks)) {
    if (const auto *load = std::get_if<isa::Load>(task.operation)) {
      isa::Range range = coverReads(isa::rangesOf(*task.operation, lanes));
      int64_t bytes = range.end - range.begin;
      if (bytes >= minBytes &&
          bytes <= load->block.pixels() * load->block.rows * lanes * byteSize(load->input.type)) {
        waiting.emplace_back(task.source + (range.begin - load->input.address), bytes);
        for (waitingBytes += bytes; waitingBytes > maxWaitingBytes && waiting.size() > 1;
             waiting.pop_front())
          waitingBytes -= std::ssize(waiting.front());
      }
    } else if (const auto *matmul = std::get_if<isa::Matmul>(task.operation);
               matmul && !waiting.empty()) {
      task.upcoming = waiting.front().take_back(fetchCapacity(*matmul, lanes));
      waiting.front() = waiting.front().drop_back(task.upcoming.size());
      waitingBytes -= std::ssize(task.upcoming);
      if (std::ssize(waiting.front()) < minBytes / 2) {
        waitingBytes -= std::ssize(waiting.front());
        waiting.pop_front();
      }
    }
  }
}

} // namespace

llvm::Error DecodedProgram::decode(const isa::Program &program, Memories &memories) {
  lanes = program.target.lanes;
  std::vector<std::array<RepeatFinder, 2>> finders(
      program.target.numCores(),
      {RepeatFinder(RepeatFinder::Input), RepeatFinder(RepeatFinder::Weights)});
  for (const isa::Phase &phase : program.phases) {
    if (llvm::Error error = schedule(phase, program.target).moveInto(phases.emplace_back()))
      return error;
    for (Task &task : phases.back()) {
      if (std::visit([&](const auto &op) { return windowBytes(op, lanes); }, *task.operation) >
          0x1p30)
        return makeError(
            "{0}: its padded input passes the limit of 1 GiB",
            describe(program, {static_cast<int32_t>(phases.size() - 1), task.core, task.index}));
      auto ranges = isa::rangesOf(*task.operation, lanes);
      task.overlaps = outputOverlaps(*task.operation, ranges, lanes);
      if (const auto *send = std::get_if<isa::Send>(task.operation))
        task.channel = &channels[{task.core, send->peer}];
      if (const auto *receive = std::get_if<isa::Receive>(task.operation))
        task.channel = &channels[{receive->peer, task.core}];
      expectAccesses(task.core, ranges, memories);
      for (RepeatFinder &finder : finders[task.core])
        finder.add(task, ranges);
    }
    for (auto &ofCore : finders)
      for (RepeatFinder &finder : ofCore)
        finder.assignPackings(packings);
  }
  return llvm::Error::success();
}

void DecodedProgram::locateSources(const Memories &memories) {
  for (std::vector<Task> &tasks : phases) {
    for (Task &task : tasks)
      if (const auto *load = std::get_if<isa::Load>(task.operation)) {
        // In a ring, the operand's own address need not be one that it reads.
        int64_t firstLine = View::of(load->input, nullptr).lineOffset(0);
        task.source =
            memories.at(task.core, isa::Memory::Dram).locate(load->input.address + firstLine) -
            firstLine;
      }
    planFetches(tasks, lanes);
  }
}

void DecodedProgram::forgetPackings() {
  for (Packing &packing : packings)
    packing.isValid = false;
}

void DecodedProgram::dropMessages() {
  for (Channel &channel : llvm::make_second_range(channels))
    channel.clear();
}

} // namespace accel::interpreter
