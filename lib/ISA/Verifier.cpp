// The verifier's rules for a program as a whole.
#include "accel/ISA/Verifier.h"

#include "Checker.h"
#include "accel/ISA/Binary.h"
#include "accel/ISA/Fields.h"
#include "accel/ISA/Timing.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <map>

namespace accel::isa {

char StepError::ID;

void StepError::log(llvm::raw_ostream &stream) const {
  stream << "phase " << phase << ", ";
  if (core)
    stream << "core " << *core << ", instruction ";
  else
    stream << "host step ";
  stream << index << " (" << mnemonic << "): " << reason;
}

namespace {

constexpr double maxHostBytes = 0x1p33;
constexpr int64_t maxDramBytes = int64_t{64} << 30;
constexpr int64_t maxSentBytes = int64_t{8} << 30;
constexpr int64_t maxCycles = int64_t{1} << 50;
constexpr size_t maxArguments = 4096;
constexpr size_t maxHostPrograms = 4096;

double tensorBytes(const HostTensor &tensor) {
  return elementCount(tensor.shape) * static_cast<double>(byteSize(tensor.type));
}

void checkTensors(Checker &check) {
  for (auto [index, tensor] : llvm::enumerate(check.program.tensors)) {
    check.inRange("a tensor's rank", std::ssize(tensor.shape), 0, 16);
    for (int64_t size : tensor.shape)
      check.inRange("a tensor's size", size, 1, INT32_MAX);
    double bytes = tensorBytes(tensor);
    size_t contents = tensor.contents.data.size();
    check.require(contents == 0 || static_cast<double>(contents) == bytes,
                  "tensor {0} has {1} bytes of contents, not {2:F0}", index, contents, bytes);
    check.require(tensor.scale == 0 || (std::isnormal(tensor.scale) && tensor.scale > 0 &&
                                        !isFloat(tensor.type) && llvm::isInt<32>(tensor.zeroPoint)),
                  "tensor {0} has a bad scale or zero point", index);
    check.hostBytes += contents == 0 ? bytes : 0;
  }
  check.require(check.hostBytes <= maxHostBytes, "the host's tensors pass the limit of 8 GiB");
}

void checkSignature(Checker &check) {
  const Program &program = check.program;
  check.require(program.inputs.size() + program.outputs.size() <= maxArguments,
                "the inputs and outputs pass the limit of {0}", maxArguments);
  llvm::DenseSet<int32_t> seen;
  for (int32_t input : program.inputs)
    if (check.isIndex("tensor", input, program.tensors.size()))
      check.require(seen.insert(input).second && program.tensors[input].contents.data.empty(),
                    "input tensor {0} is a constant, or another input", input);
  double outputBytes = 0;
  for (int32_t output : program.outputs)
    if (check.isIndex("tensor", output, program.tensors.size()))
      outputBytes += tensorBytes(program.tensors[output]);
  check.require(outputBytes <= maxHostBytes, "the outputs pass the limit of 8 GiB");
}

void checkVariables(Checker &check) {
  const Program &program = check.program;
  llvm::DenseSet<int32_t> taken(llvm::from_range, program.inputs);
  for (auto [index, variable] : llvm::enumerate(program.variables)) {
    if (!check.isIndex("tensor", variable.tensor, program.tensors.size()) ||
        !check.isIndex("tensor", variable.next, program.tensors.size()))
      return;
    const HostTensor &now = program.tensors[variable.tensor],
                     &next = program.tensors[variable.next];
    check.require(now.contents.data.empty() && taken.insert(variable.tensor).second &&
                      taken.insert(variable.next).second,
                  "variable {0} shares a tensor with a constant, an input or a variable", index);
    size_t initial = variable.initial.data.size();
    check.require(now.type == next.type && now.shape == next.shape &&
                      (initial == 0 || static_cast<double>(initial) == tensorBytes(now)),
                  "the values of variable {0} differ in type or size", index);
  }
}

void checkDram(Checker &check) {
  const Program &program = check.program;
  if (!check.require(program.dramBytes.size() == check.target.devices.size(),
                     "dram_bytes has {0} entries for {1} devices", program.dramBytes.size(),
                     check.target.devices.size()))
    return;
  for (auto [index, used, device] : llvm::enumerate(program.dramBytes, check.target.devices))
    if (check.require(used >= 0 && used <= device.dramBytes,
                      "the program uses {0} bytes of DRAM on device {1}, which has {2}", used,
                      index, device.dramBytes))
      check.dramBytes += used;
  check.require(check.dramBytes <= maxDramBytes, "the DRAM in use passes the limit of 64 GiB");
  for (const Constant &constant : program.constants) {
    auto bytes = static_cast<double>(constant.contents.data.size());
    checkDramRange(check, constant.device, constant.address, bytes);
    check.addWork(bytes);
  }
}

/// What only the statistics and the report read.
void checkDescriptions(Checker &check) {
  const Program &program = check.program;
  double macs = 0;
  for (const Layer &layer : program.layers) {
    macs += static_cast<double>(layer.usefulMacs);
    check.require(layer.usefulMacs >= 0 && macs <= 0x1p60, "layer '{0}' has a bad useful_macs",
                  layer.name);
    for (double floor : {layer.floorMatrix, layer.floorVector, layer.floorDram})
      check.require(floor >= 0 && floor <= maxCycles, "layer '{0}' has a bad floor", layer.name);
  }
  for (const MemorySample &sample : program.memory) {
    check.isIndex("core", sample.core, check.target.numCores());
    check.inRange("a memory sample's layer", sample.layer, -1, std::ssize(program.layers) - 1);
  }
}

/// Checks the phases one after another.
class PhaseVerifier {
public:
  explicit PhaseVerifier(Checker &check) : check(check), target(check.target) {}

  llvm::Error verify(size_t number, const Phase &phase) {
    for (auto [index, step] : llvm::enumerate(phase.host)) {
      checkHostStep(check, step);
      if (!check.ok())
        return llvm::make_error<StepError>(number, std::nullopt, index, mnemonicOf(step),
                                           check.problem);
    }
    if (!phase.cores.empty() && std::ssize(phase.cores) != target.numCores())
      return makeError("phase {0} has code for {1} cores, and the target has {2}", number,
                       phase.cores.size(), target.numCores());
    channels.clear();
    sentBytes = 0;
    for (auto [core, code] : llvm::enumerate(phase.cores))
      for (size_t index = 0; index < code.size(); ++index)
        if (!instruction(code[index], static_cast<int64_t>(core), index))
          return fault(number, phase, core, index);
    return verifyPairs(number, phase);
  }

private:
  struct End {
    size_t index;
    int64_t bytes;
  };
  /// The transfers from one core to another.
  struct Channel {
    std::vector<End> sends, receives;
  };

  llvm::Error fault(size_t number, const Phase &phase, size_t core, size_t index) const {
    return llvm::make_error<StepError>(
        number, core, index, mnemonicOf(phase.cores[core][index].operation), check.problem);
  }

  bool instruction(const Instruction &instruction, int64_t core, size_t index) {
    const Operation &operation = instruction.operation;
    checkInstruction(check, operation, core);
    if (!check.inRange("layer", instruction.layer, -1, std::ssize(check.program.layers) - 1))
      return false;
    if (const auto *send = std::get_if<Send>(&operation)) {
      int64_t bytes = blockBytes(target, send->block, send->input.type);
      channels[{core, send->peer}].sends.push_back({index, bytes});
      sentBytes += bytes;
    } else if (const auto *receive = std::get_if<Receive>(&operation)) {
      int64_t bytes = blockBytes(target, receive->block, receive->output.type);
      channels[{receive->peer, core}].receives.push_back({index, bytes});
    }
    Time time = timeOf(operation, target, core);
    cycles += static_cast<double>(time.busy + time.latency);
    if (target.scratchpadRowsPerCycle > 0)
      cycles += static_cast<double>(bytesAccessed(operation, target, Memory::Scratchpad)) *
                target.cycleOf(core) /
                (static_cast<double>(target.lanes) * target.scratchpadRowsPerCycle);
    return check.require(sentBytes <= maxSentBytes, "the phase passes the limit of 8 GiB sent") &&
           check.require(cycles <= maxCycles, "the program passes the limit of 2^50 cycles");
  }

  llvm::Error verifyPairs(size_t number, const Phase &phase) {
    for (const auto &[cores, channel] : channels) {
      auto [from, to] = cores;
      for (auto [send, receive] : llvm::zip_longest(channel.sends, channel.receives)) {
        if (!check.require(receive.has_value(), "core {0} has no receive for it", to))
          return fault(number, phase, from, send->index);
        if (!check.require(send.has_value(), "core {0} has no send for it", from) ||
            !check.require(send->bytes == receive->bytes,
                           "it takes {0} bytes, but instruction {1} of core {2} sends {3}",
                           receive->bytes, send->index, from, send->bytes))
          return fault(number, phase, to, receive->index);
      }
    }
    return llvm::Error::success();
  }

  Checker &check;
  const Target &target;
  std::map<std::pair<int64_t, int64_t>, Channel> channels;
  int64_t sentBytes = 0;
  /// The time of all instructions end to end, which no schedule exceeds but for issuing and
  /// fetching them.
  double cycles = 0;
};

llvm::Error verifyParts(Checker &check) {
  for (auto *part : {checkTensors, checkSignature, checkVariables, checkDram, checkDescriptions}) {
    part(check);
    if (!check.ok())
      return llvm::createStringError(check.problem);
  }
  PhaseVerifier verifier(check);
  for (auto [number, phase] : llvm::enumerate(check.program.phases))
    if (llvm::Error error = verifier.verify(number, phase))
      return error;
  return check.target.instructionFetch ? verifyEncodable(check.program) : llvm::Error::success();
}

/// Counts what `program` takes toward the limits of its `caller`.
llvm::Error verifyHostProgram(const Program &program, Checker &caller) {
  auto callsHost = [](const Phase &phase) {
    return llvm::any_of(
        phase.host, [](const HostStep &step) { return std::holds_alternative<HostCall>(step); });
  };
  if (program.target != Target{})
    return makeError("its target must be ref16");
  if (!program.hostPrograms.empty() || llvm::any_of(program.phases, callsHost))
    return makeError("it has host calls or host programs of its own");
  if (!program.variables.empty())
    return makeError("it has variables");
  Checker check(program);
  if (llvm::Error error = verifyParts(check))
    return error;
  caller.hostBytes += check.hostBytes;
  caller.dramBytes += check.dramBytes;
  // Each run starts by clearing the chip's memories.
  const Device &device = program.target.devices.front();
  caller.hostProgramWork.push_back(
      check.work + static_cast<double>(device.scratchpadBytes + device.accumulatorBytes));
  caller.addWork(caller.hostProgramWork.back());
  return llvm::Error::success();
}

} // namespace

llvm::Error verify(const Program &program) {
  if (llvm::Error error = verifyTarget(program.target))
    return locate("the program's target", std::move(error));
  if (program.hostPrograms.size() > maxHostPrograms)
    return makeError("the host programs pass the limit of {0}", maxHostPrograms);
  Checker check(program);
  for (auto [index, hostProgram] : llvm::enumerate(program.hostPrograms))
    if (llvm::Error error = verifyHostProgram(hostProgram, check))
      return locate("host program " + std::to_string(index), std::move(error));
  return verifyParts(check);
}

} // namespace accel::isa
