#include "Heap.h"

#include <algorithm>
#include <cstdlib>

namespace accel::host {

static thread_local Heap *serving = nullptr;

Heap::~Heap() {
  for (void *block : blocks)
    std::free(block);
}

bool Heap::serve(llvm::function_ref<void()> body) {
  serving = this;
  if (setjmp(exhausted) != 0) // NOLINT(modernize-avoid-setjmp-longjmp): there are no exceptions.
    return false;
  body();
  return true;
}

void *Heap::allocate(size_t bytes) {
  void *block = std::calloc(std::max<size_t>(bytes, 1), 1);
  if (!block)
    std::longjmp(serving->exhausted, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
  serving->blocks.insert(block);
  return block;
}

void Heap::release(void *block) {
  serving->blocks.erase(block);
  std::free(block);
}

} // namespace accel::host
