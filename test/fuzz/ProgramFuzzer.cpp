// Any program file gives an error, or a program that can be timed, reported on and run.
#include "accel/ISA/ProgramFile.h"
#include "accel/Runtime/Report.h"
#include "accel/Runtime/Session.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace accel;

/// Sets the description's checksum, without which no mutation would get past the header.
static std::string withGoodChecksum(std::string file) {
  constexpr size_t sizeOffset = 16, checksumOffset = 24, headerBytes = 32;
  if (file.size() >= headerBytes) {
    uint64_t size = llvm::support::endian::read64le(&file[sizeOffset]);
    llvm::support::endian::write64le(
        &file[checksumOffset], llvm::xxh3_64bits(llvm::StringRef(file).substr(headerBytes, size)));
  }
  return file;
}

/// A valid program may take minutes and gigabytes, which a fuzzer would report as a fault.
static bool isSmall(const isa::Program &program, const Statistics &statistics) {
  constexpr int64_t limit = 1 << 20;
  auto isLarge = [](const isa::HostTensor &tensor) {
    return arrayBytes(tensor.type, tensor.shape) > limit;
  };
  return statistics.cycles < limit / 16 && statistics.hostBytes < limit &&
         statistics.peakDramBytes < limit && llvm::none_of(program.tensors, isLarge);
}

static void run(Session &session) {
  std::vector<Array> inputs;
  for (int32_t index : session.program().inputs) {
    const isa::HostTensor &tensor = session.program().tensors[index];
    inputs.push_back({tensor.type, tensor.shape,
                      std::vector<uint8_t>(arrayBytes(tensor.type, tensor.shape), 1)});
  }
  llvm::consumeError(session.run(std::vector<ArrayView>(inputs.begin(), inputs.end())).takeError());
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::optional<isa::Program> program = llvm::expectedToOptional(
      isa::decodeProgram(llvm::MemoryBuffer::getMemBufferCopy(withGoodChecksum({data, size}))));
  if (!program)
    return 0;
  // Calls of a source are left out: they would load MLIR, which is not instrumented.
  for (isa::Phase &phase : program->phases)
    std::erase_if(phase.host, [](auto &step) {
      auto *call = std::get_if<isa::HostCall>(&step);
      return call && !call->program;
    });
  for (bool check : {false, true}) {
    auto session =
        llvm::expectedToOptional(Session::create(*program, {.machine = {.check = check}}));
    if (!session)
      return 0;
    Statistics statistics = (*session)->statistics();
    if (check)
      printReport(*program, (*session)->timeline(), statistics, llvm::nulls());
    if (isSmall(*program, statistics))
      run(**session);
  }
  return 0;
}
