#include "Memories.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Alignment.h"

#include <cstring>

namespace accel::interpreter {

llvm::Expected<Pages> Pages::allocate(int64_t bytes) {
  Pages pages;
  pages.block.reset(std::calloc(bytes + 2 * slackBytes + cacheLineBytes, 1));
  if (!pages.block)
    return makeError("out of memory: the machine needs {0} bytes more", bytes);
  pages.start = static_cast<uint8_t *>(pages.block.get()) + slackBytes;
  pages.start += llvm::offsetToAlignedAddr(pages.start, llvm::Align(cacheLineBytes));
  pages.bytes = bytes;
  return pages;
}

llvm::Error Memory::allocate(int64_t bytes, uint8_t prefillByte) {
  if (llvm::Error error = Pages::allocate(bytes).moveInto(pages))
    return error;
  prefill = prefillByte;
  if (prefill != 0)
    std::memset(data(), prefill, bytes);
  return llvm::Error::success();
}

/// The entries of `constants` that overlap [begin, end).
template <typename Map>
static auto overlapping(Map &constants, int64_t begin, int64_t end) {
  auto first = constants.upper_bound(begin), last = first;
  while (last != constants.end() && last->second.begin < end)
    ++last;
  return llvm::make_range(first, last);
}

void Memory::addConstant(const isa::Constant &source) {
  Constant added{source.contents.data, source.address};
  if (added.bytes.empty())
    return;
  std::vector<Constant> parts = {added};
  auto covered = overlapping(constants, added.begin, added.end());
  for (const auto &[end, old] : covered) {
    if (old.begin < added.begin)
      parts.push_back({old.bytes.take_front(added.begin - old.begin), old.begin});
    if (end > added.end())
      parts.push_back({old.bytes.take_back(end - added.end()), added.end()});
  }
  constants.erase(covered.begin(), covered.end());
  for (const Constant &part : parts)
    constants.emplace(part.end(), part);
}

bool Memory::place(int64_t begin, int64_t end, bool written) {
  bool moved = false;
  for (auto &[key, constant] : overlapping(constants, begin, end)) {
    if (!constant.inPlace) {
      llvm::copy(constant.bytes, data() + constant.begin);
      constant.inPlace = moved = true;
    }
    constant.written |= written;
  }
  return moved;
}

bool Memory::expectWrite(int64_t begin, int64_t end) {
  writtenEnd = std::max(writtenEnd, end);
  return place(begin, end, true);
}

void Memory::expectRead(int64_t begin, int64_t end) {
  auto first = constants.upper_bound(begin);
  if (first != constants.end() && (begin < first->second.begin || end > first->second.end()))
    place(begin, end, false);
}

const uint8_t *Memory::locate(int64_t address) const {
  auto found = constants.upper_bound(address);
  if (found == constants.end() || address < found->second.begin || found->second.inPlace)
    return data() + address;
  return found->second.bytes.data() + (address - found->second.begin);
}

bool Memory::isConstant(int64_t address) const {
  return !overlapping(constants, address, address + 1).empty();
}

void Memory::read(int64_t address, llvm::MutableArrayRef<uint8_t> bytes) const {
  int64_t end = address + static_cast<int64_t>(bytes.size());
  std::copy(data() + address, data() + end, bytes.begin());
  for (const auto &[key, constant] : overlapping(constants, address, end)) {
    int64_t first = std::max(address, constant.begin);
    std::copy_n(locate(first), std::min(end, constant.end()) - first,
                bytes.begin() + (first - address));
  }
}

void Memory::reset(bool refill) {
  if (refill)
    std::memset(data(), prefill, writtenEnd);
  for (const auto &[key, constant] : overlapping(constants, 0, writtenEnd))
    if (constant.written || (refill && constant.inPlace))
      llvm::copy(constant.bytes, data() + constant.begin);
}

} // namespace accel::interpreter
