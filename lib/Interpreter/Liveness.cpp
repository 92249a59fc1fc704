#include "Liveness.h"

#include "accel/ISA/Fields.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::interpreter {

/// Filler has the tags from here on, so that a misuse of a lane outranks it.
static constexpr Tag firstFiller = Tag{1} << 31;

std::string describe(const isa::Program &program, InstructionId id) {
  const isa::Instruction &instruction = program.phases[id.phase].cores[id.core][id.index];
  std::string layer;
  if (instruction.layer >= 0)
    layer = " of layer '" + program.layers[instruction.layer].name + "'";
  return llvm::formatv("phase {0}, core {1}, instruction {2} ({3}{4})", id.phase, id.core, id.index,
                       isa::mnemonicOf(instruction.operation), layer);
}

llvm::Error Liveness::reset() {
  origins.clear();
  llvm::Error error = llvm::Error::success();
  shadows.forEach([&](int64_t core, isa::Memory memory, Pages &pages) {
    if (!error)
      error = Pages::allocate(memories.at(core, memory).size() * sizeof(Tag)).moveInto(pages);
  });
  return error;
}

View Liveness::tagsOf(int64_t core, const isa::Operand &operand) const {
  View view =
      View::of(operand, reinterpret_cast<uint8_t *>(tagAt(core, operand.memory, operand.address)));
  for (int64_t *stride : {&view.lineStride, &view.pixelStride, &view.rowStride})
    *stride *= sizeof(Tag);
  return view;
}

Tag Liveness::addOrigin(const Origin &origin) {
  origins.push_back(origin);
  return origins.size() + (origin.cause >= Origin::Gate ? firstFiller : 0);
}

bool Liveness::isFiller(Tag tag) const { return tag >= firstFiller && tag != live; }

void Liveness::markLive(MemoryLocation location, int64_t bytes) {
  std::fill_n(tagAt(location.core, location.memory, location.address), bytes, live);
}

void Liveness::track(const isa::Upload &step) {
  const isa::HostTensor &tensor = program.tensors[step.tensor];
  int64_t size = byteSize(tensor.type);
  int64_t firstLane = llvm::find(step.lanes, -1) - step.lanes.begin();
  Tag filler = addOrigin({Origin::Upload, {}, isa::Memory::Dram, step.address + firstLane * size});
  std::vector<Tag> pixel;
  for (int32_t element : step.lanes)
    pixel.insert(pixel.end(), size, element < 0 ? filler : live);
  Tag *tags = tagAt(step.device * program.target.coresPerDevice, isa::Memory::Dram, step.address);
  for (Tag *end = tags + dramBytesOf(step, tensor); tags != end;)
    tags = llvm::copy(pixel, tags);
}

std::string Liveness::explain(Tag tag) const {
  if (tag == unwritten)
    return "nothing has written that address";
  const Origin &origin = origins[tag % firstFiller - 1];
  constexpr std::array actions = {"reads unwritten lanes",
                                  "multiplies filler into a live lane",
                                  "reads a row that straddles those written there",
                                  "gates lanes off",
                                  "reads past the channels of a rotation",
                                  "leaves filler"};
  return llvm::formatv("{0} {1}, first at {2} address {3}",
                       origin.cause == Origin::Upload ? "an upload"
                                                      : describe(program, origin.instruction),
                       actions[origin.cause], nameOf(origin.memory), origin.address);
}

std::optional<InstructionId> Liveness::findLastStore(int32_t device, int64_t address,
                                                     int32_t phase) const {
  auto covers = [&](const isa::Range &range) {
    return range.written && range.memory == isa::Memory::Dram && range.begin <= address &&
           address < range.end;
  };
  std::optional<InstructionId> last;
  for (int32_t earlier = 0; earlier < phase; ++earlier)
    for (auto [core, code] : llvm::enumerate(program.phases[earlier].cores))
      for (auto [index, instruction] : llvm::enumerate(code))
        if (program.target.deviceIndexOf(core) == device &&
            llvm::any_of(isa::rangesOf(instruction.operation, program.target.lanes), covers))
          last = {earlier, static_cast<int32_t>(core), static_cast<int32_t>(index)};
  return last;
}

llvm::Error Liveness::check(const isa::Download &step, int32_t phase) const {
  const isa::HostTensor &tensor = program.tensors[step.tensor];
  int64_t core = step.device * program.target.coresPerDevice, size = byteSize(tensor.type);
  const Memory &dram = memories.at(core, isa::Memory::Dram);
  for (int64_t address = step.address, end = address + dramBytesOf(step, tensor); address < end;)
    for (int32_t channel : step.lanes)
      for (int64_t byte = 0; byte < size; ++byte, ++address) {
        Tag tag = *tagAt(core, isa::Memory::Dram, address);
        if (channel < 0 || tag == live || (tag == unwritten && dram.isConstant(address)))
          continue;
        std::optional<InstructionId> store;
        if (tag != unwritten)
          store = findLastStore(step.device, address, phase);
        return makeError("check failed: channel {0} of tensor {1} is downloaded from {2} at dram "
                         "address {3} of device {4}: {5}{6}",
                         channel, step.tensor, isFiller(tag) ? "filler" : "an undefined lane",
                         address, step.device, explain(tag),
                         store ? "; stored by " + describe(program, *store) : "");
      }
  return llvm::Error::success();
}

} // namespace accel::interpreter
