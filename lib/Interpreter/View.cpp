#include "View.h"

#include <algorithm>
#include <cstring>

namespace accel::interpreter {
namespace {

/// One loop of a copy.
struct Loop {
  int64_t count;
  int64_t toStride;
  int64_t fromStride;

  bool isDense(int64_t bytes) const {
    return count == 1 || (toStride == bytes && fromStride == bytes);
  }
};

/// `Size` is an integer or, for the sizes worth inlining, a constant.
template <typename Size>
void copyPieces(const View &to, const View &from, int64_t lines, Loop outer, Loop inner,
                Size bytes) {
  for (int64_t y = 0; y < lines; ++y) {
    uint8_t *target = to.at(y, 0, 0);
    const uint8_t *source = from.at(y, 0, 0);
    for (int64_t i = 0; i < outer.count; ++i)
      for (int64_t j = 0; j < inner.count; ++j)
        std::memcpy(target + i * outer.toStride + j * inner.toStride,
                    source + i * outer.fromStride + j * inner.fromStride, bytes);
  }
}

} // namespace

void copyRows(const View &to, const View &from, const isa::Block &block, int64_t rowBytes) {
  Loop outer{block.rows, to.rowStride, from.rowStride};
  Loop inner{block.width, to.pixelStride, from.pixelStride};
  int64_t bytes = rowBytes;
  for (Loop *loop : {&inner, &outer, &inner})
    if (loop->isDense(bytes)) {
      bytes *= loop->count;
      loop->count = 1;
    }
  if (inner.count == 1)
    std::swap(inner, outer);

  if (bytes == 16)
    copyPieces(to, from, block.height, outer, inner, std::integral_constant<size_t, 16>{});
  else if (bytes == 64)
    copyPieces(to, from, block.height, outer, inner, std::integral_constant<size_t, 64>{});
  else
    copyPieces(to, from, block.height, outer, inner, bytes);
}

void copyRotated(const View &to, const View &from, const isa::Block &block,
                 const isa::Rotation &rotation, int64_t lanes, int64_t elementBytes,
                 const void *filler) {
  int64_t channels = rotation.channels;
  for (int64_t row = 0; row < block.rows; ++row) {
    // Each pass copies the longest run of lanes that are neighbours in one row of the source.
    for (int64_t lane = 0, run = 0; lane < lanes; lane += run) {
      int64_t position = (rotation.firstRow + row) * lanes + lane;
      View source{static_cast<uint8_t *>(const_cast<void *>(filler))};
      run = 1;
      if (position < channels) {
        int64_t channel = ((position - rotation.amount) % channels + channels) % channels;
        run = std::min(
            {lanes - lane, lanes - channel % lanes, channels - channel, channels - position});
        source = from;
        source.data += channel / lanes * from.rowStride + channel % lanes * elementBytes;
      }
      View target = to;
      target.data += row * to.rowStride + lane * elementBytes;
      copyRows(target, source, {block.height, block.width, 1}, run * elementBytes);
    }
  }
}

} // namespace accel::interpreter
