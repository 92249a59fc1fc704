// Any program file gives an error, or a program that can be timed, reported on and run,
// with the same results at each SIMD level and on any number of threads.
#include "accel/ISA/ProgramFile.h"
#include "accel/Runtime/Report.h"
#include "accel/Runtime/Session.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

#include <cstdlib>
#include <random>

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
static bool isSmall(const isa::Program &program) {
  auto session = llvm::expectedToOptional(Session::create(program));
  if (!session || !llvm::all_of(program.hostPrograms, isSmall))
    return false;
  Statistics statistics = (*session)->statistics();
  constexpr int64_t limit = 1 << 20;
  auto isLarge = [](const isa::HostTensor &tensor) {
    return arrayBytes(tensor.type, tensor.shape) > limit;
  };
  return statistics.cycles < limit / 16 && statistics.hostBytes < limit &&
         statistics.peakDramBytes < limit && llvm::none_of(program.tensors, isLarge);
}

using Results = std::vector<std::vector<uint8_t>>;

static std::optional<Results> run(const isa::Program &program, const MachineOptions &options) {
  std::vector<Array> inputs;
  std::minstd_rand random;
  for (int32_t index : program.inputs) {
    const isa::HostTensor &tensor = program.tensors[index];
    inputs.push_back({tensor.type, tensor.shape, {}});
    std::generate_n(std::back_inserter(inputs.back().data), arrayBytes(tensor.type, tensor.shape),
                    std::ref(random));
  }
  std::unique_ptr<Session> session = llvm::cantFail(Session::create(program, {.machine = options}));
  std::optional<std::vector<Array>> outputs =
      llvm::expectedToOptional(session->run(std::vector<ArrayView>(inputs.begin(), inputs.end())));
  if (!outputs)
    return std::nullopt;
  Results results;
  for (Array &output : *outputs)
    results.push_back(std::move(output.data));
  return results;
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
  auto session = llvm::expectedToOptional(Session::create(*program));
  if (!session)
    return 0;
  printReport(*program, (*session)->timeline(), (*session)->statistics(), llvm::nulls());
  if (!isSmall(*program))
    return 0;
  run(*program, {.check = true});
  std::optional<Results> expected = run(*program, {.threads = 2});
  for (SimdLevel level : supportedSimdLevels())
    if (run(*program, {.simd = level}) != expected)
      std::abort();
  return 0;
}
