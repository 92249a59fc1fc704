// Uploads and downloads: between the host's tensors and rows in DRAM.
#include "Host.h"

#include "AxisPlan.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

namespace accel::interpreter {
namespace {

/// Lanes that are neighbours both in a pixel's rows and in one line of the tensor. In bytes.
struct Run {
  int64_t lane;
  int64_t size;
  /// The line of the patch, or -1 for filler.
  int64_t line;
  /// From the patch's left edge.
  int64_t source;
};

std::vector<Run> findRuns(llvm::ArrayRef<int32_t> lanes, const isa::Window &window,
                          int64_t channels, int64_t elementBytes) {
  std::vector<Run> runs;
  for (auto [lane, element] : llvm::enumerate(lanes)) {
    Run run{static_cast<int64_t>(lane) * elementBytes, elementBytes, -1, 0};
    if (element >= 0) {
      int64_t tap = element / channels;
      run.line = tap / window.x.kernel * window.y.dilation;
      run.source = (tap % window.x.kernel * window.x.dilation * channels + element % channels) *
                   elementBytes;
    }
    if (!runs.empty() && runs.back().line == run.line &&
        (element < 0 || runs.back().source + runs.back().size == run.source))
      runs.back().size += elementBytes;
    else
      runs.push_back(run);
  }
  return runs;
}

class Uploader {
public:
  Uploader(const isa::Upload &step, const isa::HostTensor &tensor, const uint8_t *pad,
           uint8_t filler)
      : step(step), elementBytes(byteSize(tensor.type)), pixelBytes(tensor.shape[3] * elementBytes),
        lineStride(tensor.shape[2] * pixelBytes), lineBytes(step.window.x.inputSize * pixelBytes),
        rowsBytes(static_cast<int64_t>(step.lanes.size()) * elementBytes),
        runs(findRuns(step.lanes, step.window, tensor.shape[3], elementBytes)),
        fillers(rowsBytes + pieceBytes, filler), pads(rowsBytes + pieceBytes) {
    for (size_t i = 0; i < pads.size(); ++i)
      pads[i] = pad[i % elementBytes];
    int64_t reach = 0;
    for (const Run &run : runs)
      if (run.line >= 0)
        reach = std::max(reach, run.source + run.size);
    auto isInterior = [&](int64_t x) {
      return leftEdge(x) >= 0 && leftEdge(x) + reach + pieceBytes <= lineBytes &&
             (step.width - 1 - x) * rowsBytes >= pieceBytes;
    };
    while (interior.begin < step.width && !isInterior(interior.begin))
      ++interior.begin;
    for (interior.end = interior.begin; interior.end < step.width && isInterior(interior.end);)
      ++interior.end;
  }

  void writeImage(const uint8_t *image, uint8_t *rows) {
    for (int64_t y = 0; y < step.height; ++y, rows += step.width * rowsBytes) {
      writeInterior(image, y, rows);
      for (Interval border : {Interval{0, interior.begin}, Interval{interior.end, step.width}})
        for (int64_t x = border.begin; x < border.end; ++x)
          writePixel(image, y, x, rows + x * rowsBytes);
    }
  }

private:
  /// Interior pixels are copied in pieces of this size. One may run over into what follows it.
  static constexpr int64_t pieceBytes = 16;

  struct Piece {
    int64_t lane;
    const uint8_t *source;
    int64_t sourceStep;
  };

  int64_t leftEdge(int64_t x) const { return inputPosition(step.window.x, x, 0) * pixelBytes; }

  /// The line of the image that `run` reads, or null for pad and filler.
  const uint8_t *lineOf(const Run &run, const uint8_t *image, int64_t y) const {
    int64_t line = inputPosition(step.window.y, y, 0) + run.line;
    return run.line >= 0 && isInside(step.window.y, line) ? image + line * lineStride : nullptr;
  }

  const uint8_t *blankOf(const Run &run) const { return (run.line < 0 ? fillers : pads).data(); }

  void writeInterior(const uint8_t *image, int64_t y, uint8_t *rows) {
    if (interior.size() == 0)
      return;
    pieces.clear();
    for (const Run &run : runs) {
      const uint8_t *line = lineOf(run, image, y);
      const uint8_t *source = line ? line + leftEdge(interior.begin) + run.source : blankOf(run);
      for (int64_t done = 0; done < run.size; done += pieceBytes)
        pieces.push_back(
            {run.lane + done, source + done, line ? step.window.x.stride * pixelBytes : 0});
    }
    llvm::ArrayRef<Piece> list = pieces;
    rows += interior.begin * rowsBytes;
    for (int64_t x = 0, end = interior.size(), stride = rowsBytes; x < end; ++x, rows += stride)
      for (const Piece &piece : list)
        std::memcpy(rows + piece.lane, piece.source + x * piece.sourceStep, pieceBytes);
  }

  void writePixel(const uint8_t *image, int64_t y, int64_t x, uint8_t *rows) const {
    for (const Run &run : runs) {
      const uint8_t *line = lineOf(run, image, y);
      int64_t first = leftEdge(x) + run.source;
      int64_t begin = std::max<int64_t>(first, 0), end = std::min(first + run.size, lineBytes);
      if (!line || end - begin < run.size)
        std::memcpy(rows + run.lane, blankOf(run), run.size);
      if (line && begin < end)
        std::memcpy(rows + run.lane + (begin - first), line + begin, end - begin);
    }
  }

  const isa::Upload &step;
  int64_t elementBytes, pixelBytes, lineStride, lineBytes, rowsBytes;
  std::vector<Run> runs;
  std::vector<uint8_t> fillers, pads;
  /// The pixels of a line whose pieces stay inside the lines that they read and write.
  Interval interior;
  std::vector<Piece> pieces;
};

} // namespace

int64_t byteSizeOf(const isa::HostTensor &tensor) {
  return llvm::product_of(tensor.shape, byteSize(tensor.type));
}

void upload(const isa::Upload &step, const isa::HostTensor &tensor, const uint8_t *elements,
            const uint8_t *pad, uint8_t filler, uint8_t *rows) {
  Uploader uploader(step, tensor, pad, filler);
  int64_t images = tensor.shape[0];
  for (int64_t image = 0; image < images; ++image)
    uploader.writeImage(elements + image * (byteSizeOf(tensor) / images),
                        rows + image * (dramBytesOf(step, tensor) / images));
}

void download(const isa::Download &step, const isa::HostTensor &tensor, const uint8_t *rows,
              uint8_t *elements) {
  int64_t elementBytes = byteSize(tensor.type), channels = tensor.shape[3];
  std::vector<Run> runs = findRuns(step.lanes, {}, channels, elementBytes);
  std::erase_if(runs, [](const Run &run) { return run.line < 0; });
  for (int64_t image = 0; image < tensor.shape[0]; ++image)
    for (int64_t y = 0; y < step.height; ++y) {
      int64_t first = (image * tensor.shape[1] + step.top + y) * tensor.shape[2] + step.left;
      for (int64_t x = 0; x < step.width; ++x, rows += step.lanes.size() * elementBytes)
        for (const Run &run : runs)
          std::memcpy(elements + (first + x) * channels * elementBytes + run.source,
                      rows + run.lane, run.size);
    }
}

} // namespace accel::interpreter
