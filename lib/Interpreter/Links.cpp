#include "Links.h"

namespace accel::interpreter {

void Links::send(int32_t from, int32_t to, const View &rows, const isa::Block &block,
                 int64_t rowBytes) {
  Message message;
  if (std::lock_guard lock(mutex); !spares.empty()) {
    message = std::move(spares.back());
    spares.pop_back();
  }
  message.resize(std::max<size_t>(message.size(), block.pixels() * block.rows * rowBytes));
  copyRows(View::dense(message.data(), rows.type, block, rowBytes), rows, block, rowBytes);
  {
    std::lock_guard lock(mutex);
    queues[{from, to}].push_back(std::move(message));
  }
  ++sends;
  sends.notify_all();
}

bool Links::receive(int32_t from, int32_t to, const View &rows, const isa::Block &block,
                    int64_t rowBytes) {
  std::unique_lock lock(mutex);
  std::deque<Message> &queue = queues[{from, to}];
  if (queue.empty())
    return false;
  Message message = std::move(queue.front());
  queue.pop_front();
  lock.unlock();
  copyRows(rows, View::dense(message.data(), rows.type, block, rowBytes), block, rowBytes);
  lock.lock();
  spares.push_back(std::move(message));
  return true;
}

} // namespace accel::interpreter
