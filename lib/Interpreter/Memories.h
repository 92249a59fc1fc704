// The modelled memories of a target.
#ifndef ACCEL_LIB_INTERPRETER_MEMORIES_H
#define ACCEL_LIB_INTERPRETER_MEMORIES_H

#include "Buffer.h"

#include "accel/ISA/Program.h"
#include "accel/ISA/Ranges.h"

#include "llvm/Support/Error.h"

#include <cstdlib>
#include <map>

namespace accel::interpreter {

/// Zeros that, if they are many, take no room until they are touched. They start on a cache line,
/// and have slack at both ends.
class Pages {
public:
  static llvm::Expected<Pages> allocate(int64_t bytes);

  uint8_t *data() const { return start; }
  int64_t size() const { return bytes; }

private:
  std::unique_ptr<void, decltype(&std::free)> block{nullptr, std::free};
  uint8_t *start = nullptr;
  int64_t bytes = 0;
};

/// A T for each memory of a target. The cores of a device share the one for DRAM.
template <typename T>
class PerMemory {
public:
  explicit PerMemory(const Target &target)
      : coresPerDevice(target.coresPerDevice), items(isa::numMemories * target.numCores()) {}

  T &at(int64_t core, isa::Memory memory) { return items[indexOf(core, memory)]; }
  const T &at(int64_t core, isa::Memory memory) const { return items[indexOf(core, memory)]; }

  /// Calls `function(core, memory, item)` once for each memory.
  template <typename Function>
  void forEach(Function function) {
    for (size_t i = 0; i < items.size(); ++i) {
      auto core = static_cast<int64_t>(i / isa::numMemories);
      auto memory = static_cast<isa::Memory>(i % isa::numMemories);
      if (indexOf(core, memory) == i)
        function(core, memory, items[i]);
    }
  }

private:
  size_t indexOf(int64_t core, isa::Memory memory) const {
    if (memory == isa::Memory::Dram)
      core -= core % coresPerDevice;
    return core * isa::numMemories + static_cast<size_t>(memory);
  }

  int64_t coresPerDevice;
  std::vector<T> items;
};

/// One memory. Its constants stay where the program holds them, and are read from there, until
/// something needs them in place: a write to one, or a read that crosses its edge.
class Memory {
public:
  llvm::Error allocate(int64_t bytes, uint8_t prefill);
  int64_t size() const { return pages.size(); }
  uint8_t *data() const { return pages.data(); }

  /// Constants come before any other use. Where they overlap, the last counts.
  void addConstant(const isa::Constant &constant);
  /// Must precede any write to [begin, end). Returns whether it has moved a constant.
  bool expectWrite(int64_t begin, int64_t end);
  /// Must precede any call of `locate` for [begin, end).
  void expectRead(int64_t begin, int64_t end);

  /// Where to read the range that includes `address`.
  const uint8_t *locate(int64_t address) const;
  bool isConstant(int64_t address) const;
  /// Whether `address` lies in a constant that is still where the program holds it.
  bool isRemote(int64_t address) const { return locate(address) != data() + address; }
  void read(int64_t address, llvm::MutableArrayRef<uint8_t> bytes) const;

  /// Undoes the writes to constants and, if `refill`, to everything else.
  void reset(bool refill);

private:
  struct Constant {
    llvm::ArrayRef<uint8_t> bytes;
    int64_t begin;
    bool inPlace = false;
    bool written = false;

    int64_t end() const { return begin + static_cast<int64_t>(bytes.size()); }
  };

  bool place(int64_t begin, int64_t end, bool written);

  Pages pages;
  uint8_t prefill = 0;
  /// Parts of the program's constants that do not overlap, by their end.
  std::map<int64_t, Constant> constants;
  int64_t writtenEnd = 0;
};

using Memories = PerMemory<Memory>;

/// Refills a core's scratchpad and accumulators.
inline void resetCore(Memories &memories, int64_t core) {
  for (isa::Memory memory : {isa::Memory::Scratchpad, isa::Memory::Accumulators})
    memories.at(core, memory).reset(true);
}

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_MEMORIES_H
