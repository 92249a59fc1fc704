#include "Buffer.h"

#include "llvm/Support/Alignment.h"

namespace accel::interpreter {

void Buffer::grow(int64_t bytes) {
  constexpr int64_t alignment = 128;
  capacity = bytes + bytes / 4;
  storage.assign(capacity + 2 * slackBytes + alignment, 0);
  data = storage.data() + slackBytes;
  data += llvm::offsetToAlignedAddr(data, llvm::Align(alignment));
}

} // namespace accel::interpreter
