#include "accel/Schedule/Graph.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::schedule {

Segment Input::from(int32_t row) const {
  for (Segment segment : segments) {
    if (row < segment.rows)
      return {segment.tensor, segment.firstRow + row, segment.rows - row};
    row -= segment.rows;
  }
  llvm_unreachable("the row lies beyond the input");
}

const Tensor &Graph::shapeOf(const Input &input) const {
  return tensors[llvm::find_if(input.segments, [](Segment s) { return s.tensor >= 0; })->tensor];
}

} // namespace accel::schedule
