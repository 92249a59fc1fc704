// The memory of one run of a segment.
#ifndef ACCEL_LIB_HOST_JIT_HEAP_H
#define ACCEL_LIB_HOST_JIT_HEAP_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <csetjmp>

namespace accel::host {

/// Frees what is left of its blocks when it goes.
class Heap {
public:
  Heap() = default;
  Heap(const Heap &) = delete;
  Heap &operator=(const Heap &) = delete;
  ~Heap();

  /// Calls `body`, which may use `allocate` and `release`. If memory runs out, it abandons `body`
  /// without calling any destructor, and returns false: compiled code never tests for that.
  bool serve(llvm::function_ref<void()> body);

  /// The bytes start as zeros, so that a result never depends on what memory held.
  static void *allocate(size_t bytes);
  static void release(void *block);

private:
  llvm::DenseSet<void *> blocks;
  std::jmp_buf exhausted;
};

} // namespace accel::host

#endif // ACCEL_LIB_HOST_JIT_HEAP_H
