// Rows on their way from one core to another.
#ifndef ACCEL_LIB_INTERPRETER_CHANNEL_H
#define ACCEL_LIB_INTERPRETER_CHANNEL_H

#include "Buffer.h"
#include "View.h"

#include <atomic>
#include <deque>
#include <vector>

namespace accel::interpreter {

/// The messages from one core to one other. A send never waits. One thread may send while another
/// receives, and neither takes a lock.
class Channel {
public:
  void send(const View &rows, const isa::Block &block, int64_t rowBytes);
  /// False if the message has not been sent yet.
  bool receive(const View &rows, const isa::Block &block, int64_t rowBytes);
  /// Drops the messages that have not been received.
  void clear() { lastReceived = lastSent; }

private:
  struct alignas(cacheLineBytes) Message {
    std::vector<uint8_t> bytes;
    std::atomic<Message *> next = nullptr;
  };

  /// The messages form one list, from `oldest` to `lastSent`. Those before `lastReceived` are
  /// spare.
  std::deque<Message> messages{1};
  Message *oldest = &messages.front();
  Message *lastSent = oldest;
  alignas(cacheLineBytes) std::atomic<Message *> lastReceived = oldest;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_CHANNEL_H
