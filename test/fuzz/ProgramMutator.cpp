// Mutates a program field by field. Most changes to its bytes would not get past the decoder.
#include "accel/ISA/Fields.h"
#include "accel/ISA/ProgramFile.h"

#include <functional>
#include <limits>
#include <random>

using namespace accel;

namespace {

/// Lists the edits that a program allows.
struct Editor {
  std::minstd_rand random;
  std::vector<std::function<void()>> edits;

  /// Near the old value, or at an edge.
  int64_t numberNear(uint64_t old) {
    uint64_t power = uint64_t{1} << random() % (random() % 4 == 0 ? 64 : 10);
    std::array<uint64_t, 11> choices = {0,     old + 1,   old - 1, old * 2,     old / 2,    -old,
                                        power, power - 1, -power,  old + power, old - power};
    return static_cast<int64_t>(choices[random() % choices.size()]);
  }

  template <typename T>
  void list(T &value) {
    if constexpr (Described<T>) {
      forEachField<T>([&](const auto &field) { list(value.*field.member); });
    } else if constexpr (isInstanceOf<T, std::vector>) {
      edits.emplace_back([&] { resize(value); });
      // Long lists of lanes would crowd out all else.
      for (auto &item : value)
        if (!std::is_arithmetic_v<typename T::value_type> || random() % value.size() < 2)
          list(item);
    } else if constexpr (isInstanceOf<T, std::optional>) {
      edits.emplace_back([&] { value = value ? T() : T(std::in_place); });
      if (value)
        list(*value);
    } else if constexpr (isInstanceOf<T, std::variant>) {
      std::visit([&](auto &alternative) { list(alternative); }, value);
    } else if constexpr (std::is_enum_v<T>) {
      edits.emplace_back([&] { value = static_cast<T>(random() % enumNames<T>.size()); });
    } else if constexpr (std::is_floating_point_v<T>) {
      using Limits = std::numeric_limits<T>;
      edits.emplace_back([&] {
        value = std::array{static_cast<T>(numberNear(0)), -value, value / 3, Limits::infinity(),
                           Limits::quiet_NaN()}[random() % 5];
      });
    } else if constexpr (std::is_integral_v<T>) {
      edits.emplace_back([&] { value = static_cast<T>(numberNear(value)); });
    }
  }

  /// Drops an item, or copies one to another place.
  template <typename T>
  void resize(std::vector<T> &items) {
    if (items.empty())
      return items.resize(1);
    auto any = [&] { return items.begin() + random() % items.size(); };
    if (random() % 2 == 0)
      items.erase(any());
    else
      items.insert(any(), T(*any()));
  }
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t maxSize);

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t maxSize, unsigned seed) {
  std::optional<isa::Program> program;
  if (seed % 4 != 0)
    program = llvm::expectedToOptional(
        isa::decodeProgram(llvm::MemoryBuffer::getMemBufferCopy({data, size})));
  if (!program)
    return LLVMFuzzerMutate(data, size, maxSize);
  Editor editor{std::minstd_rand(seed)};
  do {
    editor.edits.clear();
    if (editor.random() % 8 == 0)
      editor.list(*program);
    else
      editor.list(program->phases);
    editor.edits[editor.random() % editor.edits.size()]();
  } while (editor.random() % 3 == 0);
  std::string file;
  llvm::raw_string_ostream stream(file);
  isa::encodeProgram(*program, stream);
  return file.copy(data, maxSize);
}
// NOLINTEND(readability-identifier-naming)
