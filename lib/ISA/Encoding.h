// How a program's structs become bytes, by their schemas.
//
// A number is LEB128, and a float the LEB128 of its bits as a double. A list or a string is its
// length and its items. A variant is its index and its value. A struct is, for each field that
// differs from its default, the field's position from 1 and its value; and then 0. Constant data
// is an index into the file's sections.
#ifndef ACCEL_LIB_ISA_ENCODING_H
#define ACCEL_LIB_ISA_ENCODING_H

#include "accel/ISA/Fields.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"

#include <map>
#include <utility>

namespace accel::isa {

class Encoder {
public:
  template <typename T>
  void write(const T &value) {
    if constexpr (Described<T>) {
      int position = 0;
      forEachField<T>([&](const auto &field) {
        ++position;
        if (!hasDefault(value, field)) {
          write(position);
          write(value.*field.member);
        }
      });
      write(0);
    } else if constexpr (isInstanceOf<T, std::vector>) {
      write(value.size());
      for (const auto &item : value)
        write(item);
    } else if constexpr (isInstanceOf<T, std::optional>) {
      write(*value); // An empty one is a default, and is left out.
    } else if constexpr (isInstanceOf<T, std::variant>) {
      write(value.index());
      std::visit([&](const auto &alternative) { write(alternative); }, value);
    } else if constexpr (std::is_floating_point_v<T>) {
      write(std::bit_cast<int64_t>(double{value}));
    } else {
      std::array<uint8_t, 10> digits;
      unsigned count = llvm::encodeSLEB128(static_cast<int64_t>(value), digits.data());
      std::copy_n(digits.begin(), count, std::back_inserter(output));
    }
  }

  void write(const std::string &text) {
    write(text.size());
    output += text;
  }
  void write(const Target &target) { write(printTargetBriefly(target)); }
  void write(const Bytes &bytes) {
    auto [entry, isNew] = sectionIndex.try_emplace(llvm::toStringRef(bytes.data), sections.size());
    if (isNew)
      sections.push_back(bytes.data);
    write(entry->second);
  }

  std::string output;
  /// The constant data met so far, each content once.
  std::vector<llvm::ArrayRef<uint8_t>> sections;

private:
  std::map<llvm::StringRef, size_t> sectionIndex;
};

/// Reads untrusted bytes. After the first problem it reads only zeros, which end every loop.
class Decoder {
public:
  explicit Decoder(llvm::ArrayRef<uint8_t> bytes) : rest(bytes) {}

  template <typename T>
  void read(T &value) {
    if constexpr (Described<T>) {
      int64_t next = number(), position = 0;
      forEachField<T>([&](const auto &field) {
        if (++position == next) {
          read(value.*field.member);
          next = number();
        }
      });
      if (next != 0)
        fail("a " + llvm::Twine(schema<T>.name) + " has a field that only a newer accel knows");
    } else if constexpr (isInstanceOf<T, std::vector>) {
      value.resize(length(sizeof(typename T::value_type)));
      for (auto &item : value)
        read(item);
    } else if constexpr (isInstanceOf<T, std::optional>) {
      read(value.emplace());
    } else if constexpr (isInstanceOf<T, std::variant>) {
      size_t wanted = below(std::variant_size_v<T>), index = 0;
      forEachAlternative<T>([&]<typename U>(const U &) {
        if (index++ == wanted)
          read(value.template emplace<U>());
      });
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(std::bit_cast<double>(number()));
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(below(enumNames<T>.size()));
    } else {
      int64_t wide = number();
      value = static_cast<T>(wide);
      if (static_cast<int64_t>(value) != wide)
        fail("a number is out of range");
    }
  }

  void read(std::string &text) {
    size_t size = length(1);
    text.assign(rest.begin(), rest.begin() + size);
    rest = rest.drop_front(size);
  }
  void read(Target &target) {
    std::string text;
    read(text);
    if (llvm::Error error = parseTarget(text).moveInto(target))
      fail(llvm::toString(std::move(error)));
  }
  void read(std::vector<Program> &hostPrograms) {
    if (std::exchange(isInHostProgram, true))
      return fail("a host program has host programs");
    read<std::vector<Program>>(hostPrograms);
    isInHostProgram = false;
  }
  void read(Bytes &bytes) {
    size_t index = below(sections.size());
    if (problem.empty())
      bytes = sections[index];
  }

  void fail(const llvm::Twine &message) {
    if (problem.empty())
      problem = message.str();
    rest = {};
  }

  llvm::ArrayRef<uint8_t> rest;
  std::vector<Bytes> sections;
  std::string problem;

private:
  [[gnu::always_inline]] int64_t number() {
    if (rest.empty() || rest.front() >= 0x80)
      return longNumber();
    return llvm::SignExtend64<7>(rest.consume_front());
  }

  int64_t longNumber() {
    unsigned size = 0;
    const char *error = nullptr;
    // Ten bytes hold any number, and LLVM's decoder shifts too far on a longer one.
    int64_t value = llvm::decodeSLEB128(rest.data(), &size, rest.take_front(10).end(), &error);
    if (error) {
      fail("a number is cut short or too large");
      return 0;
    }
    rest = rest.drop_front(size);
    return value;
  }

  size_t below(size_t limit) {
    auto value = static_cast<size_t>(number());
    if (value < limit)
      return value;
    fail("an index is out of range");
    return 0;
  }

  /// The length of a list. An item may take one byte in the file and hundreds in memory.
  size_t length(size_t itemBytes) {
    auto count = static_cast<size_t>(number());
    if (count > rest.size())
      fail("a list is longer than the file");
    else if (count * itemBytes > memoryLeft)
      fail("its instructions pass the limit of 1 GiB in memory");
    if (!problem.empty())
      return 0;
    memoryLeft -= count * itemBytes;
    return count;
  }

  size_t memoryLeft = size_t{1} << 30;
  bool isInHostProgram = false;
};

} // namespace accel::isa

#endif // ACCEL_LIB_ISA_ENCODING_H
