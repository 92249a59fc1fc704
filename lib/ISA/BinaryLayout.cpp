#include "BinaryLayout.h"

#include "accel/ISA/Binary.h"

#include "llvm/Support/MathExtras.h"

#include <bit>

namespace accel::isa {
namespace {

/// The bits of an enumeration: enough for its names, and for a few more that may come.
template <typename Enum>
constexpr unsigned bitsOfEnum = std::is_same_v<Enum, ElementwiseKind> ? 7
                                : enumNames<Enum>.size() > 3          ? 4
                                                                      : 2;

class SlotWalker {
public:
  SlotWalker(const Target &target, SlotVisitor visit) : target(target), visit(visit) {
    for (const Device &device : target.devices) {
      chipBytes = std::max({chipBytes, device.scratchpadBytes, device.accumulatorBytes});
      dramBytes = std::max(dramBytes, device.dramBytes);
    }
  }

  const char *run(Operation &operation) {
    size_t opcode = operation.index() + 1, index = 0;
    named("opcode", [&] { number(opcode, {5}); });
    if (opcode - 1 >= std::variant_size_v<Operation>)
      return "there is no such opcode";
    if (opcode != operation.index() + 1)
      forEachAlternative<Operation>([&](const auto &blank) {
        if (++index == opcode)
          operation = blank;
      });
    std::visit([&](auto &op) { walk(op); }, operation);
    for (const std::function<void()> &items : lists)
      items();
    return problem;
  }

private:
  Slot slotOf(Bound bound) const {
    unsigned rows = llvm::Log2_64_Ceil(llvm::divideCeil(chipBytes, target.lanes));
    unsigned places = inDram ? llvm::Log2_64_Ceil(llvm::divideCeil(dramBytes, target.lanes)) : rows;
    switch (bound) {
    case Bound::Address:
      return {places, false, target.lanes};
    case Bound::Stride:
      return {places + 1, true, target.lanes};
    case Bound::Count:
      return {rows + 1};
    case Bound::Step:
      return {24};
    case Bound::Pad:
      return {25, true};
    case Bound::Channels:
      return {target.shiftCircuit ? 24U : 0U, true};
    case Bound::Shift:
      return {6};
    case Bound::Core:
      return {8};
    case Bound::Word:
      return {32, true};
    }
    llvm_unreachable("every bound has a slot");
  }

  void named(const char *name, auto body) {
    path.push_back(name);
    body();
    path.pop_back();
  }

  template <typename T>
  void number(T &value, Slot slot) {
    auto wide = static_cast<int64_t>(value);
    visit(wide, slot, path);
    value = static_cast<T>(wide);
  }

  template <Described T>
  void walk(T &value) {
    forEachField<T>([&](const auto &field) {
      if constexpr (requires { field.place; })
        inDram = field.place == Place::Dram;
      if constexpr (requires { field.bound; })
        named(field.name, [&] { walk(value.*field.member, field.bound); });
      else
        named(field.name, [&] { walk(value.*field.member); });
      if constexpr (requires { field.place; })
        inDram = false;
    });
  }

  void walk(std::signed_integral auto &value, Bound bound) { number(value, slotOf(bound)); }
  void walk(bool &value) { number(value, {1}); }

  template <std::floating_point T>
  void walk(T &value) {
    auto bits = std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(value);
    number(bits, {8 * sizeof(T)});
    value = std::bit_cast<T>(bits);
  }

  template <typename T>
    requires std::is_enum_v<T>
  void walk(T &value) {
    static_assert(enumNames<T>.size() <= size_t{1} << bitsOfEnum<T>);
    auto index = static_cast<size_t>(value);
    number(index, {bitsOfEnum<T>});
    if (index < enumNames<T>.size())
      value = static_cast<T>(index);
    else
      problem = "a type, a kind, a format or a memory is unknown";
  }

  /// One that is absent has its bits all the same.
  template <typename T>
  void walk(std::optional<T> &value, auto... bound) {
    bool present = value.has_value();
    T item = value.value_or(T{});
    named("present", [&] { walk(present); });
    walk(item, bound...);
    value = present ? std::optional(item) : std::nullopt;
  }

  void later(auto items) {
    lists.emplace_back([this, items, at = path] {
      path = at;
      items();
    });
  }

  void walk(std::vector<Input> &inputs) {
    size_t count = inputs.size();
    named("count", [&] { number(count, {2}); });
    inputs.resize(count);
    later([this, &inputs] { llvm::for_each(inputs, [&](Input &input) { walk(input); }); });
  }

  /// A label or a mask for each lane, in as few bits as the largest needs.
  template <std::unsigned_integral T>
  void walk(std::vector<T> &entries) {
    int64_t rows = std::ssize(entries) / target.lanes;
    int64_t extraBits = entries.empty() ? 0 : std::bit_width(*llvm::max_element(entries) | 1U) - 1;
    named("rows", [&] { number(rows, slotOf(Bound::Count)); });
    named("extra_bits", [&] { number(extraBits, {sizeof(T) == 1 ? 3U : 4U}); });
    if (rows * target.lanes > std::max(std::ssize(entries), 8 * maxInstructionBytes))
      return void(problem = "a gate or a mask is too long");
    entries.resize(rows * target.lanes);
    later([this, &entries, slot = Slot{static_cast<unsigned>(extraBits) + 1}] {
      for (T &entry : entries)
        number(entry, slot);
    });
  }

  const Target &target;
  SlotVisitor visit;
  int64_t chipBytes = 0, dramBytes = 0;
  bool inDram = false;
  llvm::SmallVector<const char *, 5> path;
  llvm::SmallVector<std::function<void()>, 2> lists;
  const char *problem = nullptr;
};

} // namespace

const char *walkSlots(Operation &operation, const Target &target, SlotVisitor visit) {
  return SlotWalker(target, visit).run(operation);
}

} // namespace accel::isa
