#include "HostTime.h"

#include "accel/ISA/Timing.h"
#include "accel/Runtime/Array.h"

#include <cmath>

namespace accel {

/// All that is known of a call that does not state its work.
static isa::HostWork estimateWork(const isa::Program &program, const isa::HostCall &call) {
  isa::HostWork work;
  for (llvm::ArrayRef<int32_t> side : {llvm::ArrayRef(call.inputs), llvm::ArrayRef(call.outputs)}) {
    int64_t elements = 0;
    for (int32_t index : side) {
      elements += llvm::product_of(program.tensors[index].shape);
      work.bytes += arrayBytes(program.tensors[index].type, program.tensors[index].shape);
    }
    work.steps = std::max(work.steps, elements);
  }
  if (call.program)
    for (const isa::Layer &layer : program.hostPrograms[*call.program].layers)
      work.macs += layer.usefulMacs;
  work.steps = std::max(work.steps, work.macs);
  return work;
}

/// What `step` costs. `downloaded` tells the tensors that hold the machine's values as they were,
/// so that an upload of one is a copy.
static std::vector<isa::HostWork> workOf(const isa::Program &program, const isa::HostStep &step,
                                         std::vector<bool> &downloaded) {
  if (const auto *download = std::get_if<isa::Download>(&step))
    downloaded[download->tensor] = true;
  if (const auto *copy = std::get_if<isa::HostCopy>(&step); copy && downloaded[copy->from.tensor])
    downloaded[copy->to.tensor] = true;
  if (const auto *upload = std::get_if<isa::Upload>(&step); upload && downloaded[upload->tensor]) {
    const isa::HostTensor &tensor = program.tensors[upload->tensor];
    int64_t elements = tensor.shape[0] * upload->height * upload->width *
                       llvm::count_if(upload->lanes, [](int32_t lane) { return lane >= 0; });
    return {{.steps = elements, .bytes = 2 * elements * byteSize(tensor.type)}};
  }
  const auto *call = std::get_if<isa::HostCall>(&step);
  if (!call)
    return {};
  for (int32_t output : call->outputs)
    downloaded[output] = false;
  return call->work.empty() ? std::vector{estimateWork(program, *call)} : call->work;
}

std::vector<HostActivity> hostActivitiesOf(const isa::Program &program,
                                           const isa::Timeline &timeline) {
  // A program may state any work, so the sums stop where they still fit.
  constexpr int64_t most = int64_t{1} << 61;
  std::vector<HostActivity> activities;
  std::vector<bool> downloaded(program.tensors.size());
  int64_t done = 0, macsLeft = most;
  for (auto [number, phase, start] : llvm::enumerate(program.phases, timeline.phaseStarts)) {
    for (const isa::HostStep &step : phase.host) {
      // A step's time is rounded up as a whole.
      auto time = static_cast<double>(done);
      for (const isa::HostWork &work : workOf(program, step, downloaded)) {
        time += static_cast<double>(work.steps) / program.target.hostStepsPerCycle +
                isa::dramCycles(program.target, work.bytes);
        auto end = static_cast<int64_t>(std::min(std::ceil(time), static_cast<double>(most)));
        activities.push_back({number, work.layer < 0 ? program.layers.size() : work.layer,
                              start + done, end - done, std::min(work.macs, macsLeft)});
        macsLeft -= activities.back().macs;
        done = end;
      }
    }
  }
  return activities;
}

isa::Timeline waitForHost(isa::Timeline timeline, llvm::ArrayRef<HostActivity> host) {
  int64_t delay = 0;
  for (auto [number, cores, start] : llvm::enumerate(timeline.events, timeline.phaseStarts)) {
    while (!host.empty() && host.front().phase == number)
      delay += host.consume_front().cycles;
    start += delay;
    for (std::vector<isa::Event> &events : cores)
      for (isa::Event &event : events)
        event = {event.start + delay, event.end + delay, event.finish + delay};
  }
  timeline.cycles += delay;
  return timeline;
}

} // namespace accel
