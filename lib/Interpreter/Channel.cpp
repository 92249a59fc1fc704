#include "Channel.h"

#include <utility>

namespace accel::interpreter {

void Channel::send(const View &rows, const isa::Block &block, int64_t rowBytes) {
  Message *message = oldest != lastReceived.load(std::memory_order_acquire)
                         ? std::exchange(oldest, oldest->next)
                         : &messages.emplace_back();
  message->next.store(nullptr, std::memory_order_relaxed);
  std::vector<uint8_t> &bytes = message->bytes;
  bytes.resize(std::max<size_t>(bytes.size(), block.pixels() * block.rows * rowBytes));
  copyRows(View::dense(bytes.data(), rows.type, block, rowBytes), rows, block, rowBytes);
  std::exchange(lastSent, message)->next.store(message, std::memory_order_release);
}

bool Channel::receive(const View &rows, const isa::Block &block, int64_t rowBytes) {
  Message *message = lastReceived.load()->next.load(std::memory_order_acquire);
  if (!message)
    return false;
  copyRows(rows, View::dense(message->bytes.data(), rows.type, block, rowBytes), block, rowBytes);
  lastReceived.store(message, std::memory_order_release);
  return true;
}

} // namespace accel::interpreter
