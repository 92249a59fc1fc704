#include "accel/Support/Relayout.h"

#include "llvm/ADT/STLExtras.h"

namespace accel {

llvm::SmallVector<int64_t> denseStrides(llvm::ArrayRef<int64_t> shape) {
  llvm::SmallVector<int64_t> strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis)
    strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  return strides;
}

Relayout::Relayout(llvm::ArrayRef<Loop> nest) {
  for (Loop loop : nest) {
    if (loop.size == 1)
      continue;
    if (!loops.empty() && loops.back().stride == loop.size * loop.stride)
      loop.size *= loops.pop_back_val().size;
    loops.push_back(loop);
  }
}

Relayout Relayout::transpose(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> permutation) {
  llvm::SmallVector<int64_t> strides = denseStrides(shape);
  llvm::SmallVector<Loop> nest;
  for (int64_t axis : permutation)
    nest.push_back({shape[axis], strides[axis]});
  return Relayout(nest);
}

bool Relayout::keepsRunsOf(int64_t elements) const {
  return elements == 1 ||
         (!loops.empty() && loops.back().stride == 1 && loops.back().size % elements == 0);
}

llvm::SmallVector<int64_t> Relayout::getPermutation() const {
  llvm::SmallVector<int64_t> permutation;
  for (Loop loop : loops)
    permutation.push_back(
        llvm::count_if(loops, [&](Loop other) { return other.stride > loop.stride; }));
  return permutation;
}

llvm::SmallVector<int64_t> Relayout::getSplit() const {
  llvm::SmallVector<int64_t> split(loops.size());
  for (auto [loop, axis] : llvm::zip_equal(loops, getPermutation()))
    split[axis] = loop.size;
  return split;
}

std::optional<llvm::SmallVector<int64_t>>
Relayout::permutationOf(llvm::ArrayRef<int64_t> shape) const {
  llvm::SmallVector<int64_t> strides = denseStrides(shape), moved, permutation;
  for (Loop loop : loops)
    for (auto [axis, size, stride] : llvm::enumerate(shape, strides))
      if (size > 1 && loop.stride <= stride && stride < loop.stride * loop.size)
        moved.push_back(static_cast<int64_t>(axis));
  const int64_t *next = moved.begin();
  for (auto [axis, size] : llvm::enumerate(shape))
    permutation.push_back(size > 1 ? *next++ : static_cast<int64_t>(axis));
  return transpose(shape, permutation) == *this ? std::optional(permutation) : std::nullopt;
}

std::optional<llvm::SmallVector<llvm::SmallVector<Relayout::Loop>>>
Relayout::loopsByAxis(llvm::ArrayRef<int64_t> shape) const {
  llvm::SmallVector<llvm::SmallVector<Loop>> axes;
  llvm::SmallVector<Loop> rest(llvm::reverse(loops));
  for (int64_t size : shape) {
    llvm::SmallVector<Loop> &axis = axes.emplace_back();
    while (size > 1) {
      Loop &loop = rest.back();
      if (size % loop.size == 0) {
        size /= loop.size;
        axis.push_back(rest.pop_back_val());
      } else if (loop.size % size == 0) {
        loop.size /= size;
        axis.push_back({std::exchange(size, 1), loop.stride * loop.size});
      } else {
        return std::nullopt;
      }
    }
  }
  return axes;
}

std::optional<Relayout> Relayout::then(const Relayout &next) const {
  auto axes = loopsByAxis(next.getSplit());
  if (!axes)
    return std::nullopt;
  llvm::SmallVector<Loop> nest;
  for (int64_t axis : next.getPermutation())
    nest.append((*axes)[axis]);
  return Relayout(nest);
}

Relayout Relayout::inverse() const {
  llvm::SmallVector<int64_t> shape, permutation(loops.size());
  for (auto [position, axis] : llvm::enumerate(getPermutation())) {
    shape.push_back(loops[position].size);
    permutation[axis] = static_cast<int64_t>(position);
  }
  return transpose(shape, permutation);
}

} // namespace accel
