// Rows on their way from one core to another.
#ifndef ACCEL_LIB_INTERPRETER_LINKS_H
#define ACCEL_LIB_INTERPRETER_LINKS_H

#include "View.h"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

namespace accel::interpreter {

/// A queue of messages for each pair of cores. A send never waits. Safe to share between threads.
class Links {
public:
  void send(int32_t from, int32_t to, const View &rows, const isa::Block &block, int64_t rowBytes);
  /// False if the message has not been sent yet.
  bool receive(int32_t from, int32_t to, const View &rows, const isa::Block &block,
               int64_t rowBytes);
  void clear() { queues.clear(); }

  /// The number of sends so far, which a thread with nothing to do can wait on.
  const std::atomic<uint32_t> &sendCount() const { return sends; }

private:
  using Message = std::vector<uint8_t>;

  std::mutex mutex;
  std::map<std::pair<int32_t, int32_t>, std::deque<Message>> queues;
  /// Received messages, whose storage is used again.
  std::vector<Message> spares;
  std::atomic<uint32_t> sends = 0;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_LINKS_H
