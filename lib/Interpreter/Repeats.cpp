#include "Repeats.h"

#include <bit>

namespace accel::interpreter {
namespace {

/// How many packings may wait for a repeat. An input is worth keeping only while it is cached.
constexpr std::array<size_t, 2> maxCandidates = {8, 128};

/// What decides how the kernels multiply.
template <typename Op>
auto arithmeticOf(const Op &op) {
  return std::tie(op.input.type, op.inputZeroPoint, op.weightType, op.weightZeroPoint);
}

auto fieldsOf(const isa::WindowAxis &axis) {
  return std::tie(axis.inputSize, axis.kernel, axis.stride, axis.dilation, axis.pad);
}

auto inputOf(const isa::Matmul &op) {
  const isa::Operand &input = op.input;
  return std::tuple_cat(
      std::tie(input.address, input.lineStride, input.pixelStride, input.rowStride, input.ringLines,
               input.firstLine, input.rotation.channels, input.rotation.amount,
               input.rotation.firstRow, op.groups, op.inputRows, op.block.height, op.block.width),
      fieldsOf(op.window.y), fieldsOf(op.window.x), arithmeticOf(op),
      std::tuple(std::bit_cast<uint64_t>(op.window.padValue)));
}

template <typename Op>
auto weightsOf(const Op &op) {
  return std::tuple_cat(std::tie(op.weights, op.block.rows, op.window.y.kernel, op.window.x.kernel),
                        arithmeticOf(op));
}

auto tilesOf(const isa::Matmul &op) {
  return std::tuple_cat(
      weightsOf(op), std::tie(op.format, op.groups, op.inputRows, op.gate.inputs, op.gate.outputs));
}

bool packAlike(RepeatFinder::Operand operand, const isa::Operation &a, const isa::Operation &b) {
  if (a.index() != b.index())
    return false;
  if (const auto *depthwise = std::get_if<isa::Depthwise>(&a))
    return weightsOf(*depthwise) == weightsOf(std::get<isa::Depthwise>(b));
  const auto &first = std::get<isa::Matmul>(a), &second = std::get<isa::Matmul>(b);
  return operand == RepeatFinder::Input ? inputOf(first) == inputOf(second)
                                        : tilesOf(first) == tilesOf(second);
}

} // namespace

void RepeatFinder::addUse(Task &task, const isa::Range &range) {
  PackingUse &use = operand == Input ? task.input : task.weights;
  auto earlier = llvm::find_if(candidates, [&](const Candidate &candidate) {
    return candidate.begin == range.begin &&
           packAlike(operand, *candidate.operation, *task.operation);
  });
  use.repeats = earlier != candidates.end();
  if (use.repeats) {
    uses[std::exchange(earlier->lastUse, uses.size())].next = uses.size();
  } else {
    if (candidates.size() == maxCandidates[operand])
      candidates.erase(candidates.begin());
    candidates.push_back({range.begin, range.end, task.operation, uses.size()});
  }
  uses.push_back({&use});
}

void RepeatFinder::add(Task &task, llvm::ArrayRef<isa::Range> ranges) {
  const auto *matmul = std::get_if<isa::Matmul>(task.operation);
  const auto *depthwise = std::get_if<isa::Depthwise>(task.operation);
  if (matmul && operand == Input) {
    // The last that a matmul reads are its weights.
    auto reads = ranges.take_while([](const isa::Range &range) { return !range.written; });
    addUse(task, coverReads(reads.drop_back()));
  } else if (operand == Weights && (matmul || depthwise)) {
    int64_t address = matmul ? matmul->weights : depthwise->weights;
    isa::Range weights{.begin = address, .end = address};
    for (const isa::Range &range : ranges)
      if (!range.written && range.begin == address)
        weights.end = std::max(weights.end, range.end);
    addUse(task, weights);
  }

  for (const isa::Range &range : ranges)
    if (range.written && range.memory == isa::Memory::Scratchpad)
      std::erase_if(candidates, [&](const Candidate &candidate) {
        return candidate.begin < range.end && range.begin < candidate.end;
      });
}

void RepeatFinder::assignPackings(std::deque<Packing> &packings) {
  for (auto [use, next] : uses) {
    if (!use->repeats) {
      if (idle.empty())
        idle.push_back(&packings.emplace_back());
      use->packing = idle.back();
      idle.pop_back();
    }
    if (next != 0)
      uses[next].packing->packing = use->packing;
    else
      idle.push_back(use->packing);
  }
  uses.clear();
  candidates.clear();
}

} // namespace accel::interpreter
