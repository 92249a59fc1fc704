// Uploads and downloads: between the host's tensors and rows in DRAM.
#ifndef ACCEL_LIB_INTERPRETER_TRANSFERS_H
#define ACCEL_LIB_INTERPRETER_TRANSFERS_H

#include "accel/ISA/Program.h"

namespace accel::interpreter {

int64_t byteSizeOf(const isa::HostTensor &tensor);

/// The bytes of DRAM that an upload or a download covers.
template <typename Step>
int64_t dramBytesOf(const Step &step, const isa::HostTensor &tensor) {
  return tensor.shape[0] * step.height * step.width * static_cast<int64_t>(step.lanes.size()) *
         byteSize(tensor.type);
}

/// Writes the rows of `step` to `rows`. Pixels outside the tensor take the element `pad`, and the
/// bytes of filler lanes take `filler`.
void upload(const isa::Upload &step, const isa::HostTensor &tensor, const uint8_t *elements,
            const uint8_t *pad, uint8_t filler, uint8_t *rows);

void download(const isa::Download &step, const isa::HostTensor &tensor, const uint8_t *rows,
              uint8_t *elements);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_TRANSFERS_H
