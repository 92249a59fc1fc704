// Resize and GridSample.
#include "Node.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

#include <map>

using namespace mlir;

namespace accel::onnx {
using enum ElementwiseKind;

/// The weight of a pixel at `distance`, for a cubic with that coefficient.
static double cubic(double distance, double a) {
  if (distance <= 1)
    return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return distance < 2 ? ((a * distance - 5 * a) * distance + 8 * a) * distance - 4 * a : 0;
}

namespace {

/// How one axis is resized.
struct Sampling {
  OnnxNode &n;
  int64_t input, output;
  double scale;
  /// The region of interest.
  double start = 0, end = 1;

  StringRef mapping() const { return n.text("coordinate_transformation_mode", "asymmetric"); }

  /// Where result `index` lies in the input. Runtimes round in f32, which decides a nearest pixel.
  template <typename Real>
  Real positionOf(int64_t index) const {
    auto x = static_cast<Real>(index), factor = static_cast<Real>(scale), half = Real{0.5};
    auto from = static_cast<Real>(input), to = static_cast<Real>(output);
    if (mapping() == "asymmetric")
      return x / factor;
    if (mapping() == "align_corners")
      return output == 1 ? 0 : x * (from - 1) / ((n.has("sizes") ? to : from * factor) - 1);
    if (mapping() == "tf_half_pixel_for_nn")
      return (x + half) / factor;
    if (mapping() == "tf_crop_and_resize")
      return static_cast<Real>(output == 1 ? (start + end) / 2
                                           : start + x * (end - start) / (to - 1)) *
             (from - 1);
    if (mapping() == "pytorch_half_pixel" && output == 1)
      return 0;
    Real shift = mapping() == "half_pixel_symmetric" ? from / 2 * (1 - to / (factor * from)) : 0;
    return shift + (x + half) / factor - half;
  }

  int64_t within(double position) const {
    return static_cast<int64_t>(std::clamp(position, 0.0, static_cast<double>(input - 1)));
  }

  int64_t nearestTo(int64_t index) const {
    double at = positionOf<float>(index);
    // Before opset 11 there is no mode.
    StringRef mode = n.text("nearest_mode", scale < 1 ? "ceil" : "floor");
    if (mode == "floor" || mode == "ceil")
      return within(mode == "floor" ? std::floor(at) : std::ceil(at));
    return within(mode == "round_prefer_ceil" ? std::floor(at + 0.5) : std::ceil(at - 0.5));
  }

  /// How often a nearest pixel repeats each pixel, or 0 if it does anything else.
  int64_t repeats() const {
    int64_t times = output / input;
    auto isRepeat = [&](int64_t at) { return nearestTo(at) == at / times; };
    return output % input == 0 && llvm::all_of(llvm::seq(output), isRepeat) ? times : 0;
  }

  /// The weight of each input pixel that result `index` draws on.
  std::map<int64_t, double> tapsOf(int64_t index) const {
    bool isCubic = n.text("mode") == "cubic";
    double at = positionOf<double>(index),
           squeeze = n.integer("antialias") ? std::min(scale, 1.0) : 1;
    double reach = (isCubic ? 2 : 1) / squeeze, total = 0;
    std::map<int64_t, double> taps;
    for (int64_t pixel :
         llvm::seq_inclusive<int64_t>(std::ceil(at - reach), std::floor(at + reach))) {
      double distance = std::abs(static_cast<double>(pixel) - at) * squeeze;
      double weight =
          isCubic ? cubic(distance, n.real("cubic_coeff_a")) : std::max(1 - distance, 0.0);
      if (weight == 0 || (n.integer("exclude_outside") && (pixel < 0 || pixel >= input)))
        continue;
      taps[within(static_cast<double>(pixel))] += weight;
      total += weight;
    }
    for (double &weight : llvm::make_second_range(taps))
      weight /= total;
    return taps;
  }

  Value interpolate(Value x, int64_t axis) const {
    auto taps =
        llvm::map_to_vector(llvm::seq(output), [&](int64_t index) { return tapsOf(index); });
    Value sum;
    // Each round takes one more tap of every result. One that has no more repeats its last, for
    // nothing.
    for (Shape pixels(output); !llvm::all_of(taps, [](auto &rest) { return rest.empty(); });) {
      SmallVector<double> weights(output);
      for (auto [rest, pixel, weight] : llvm::zip_equal(taps, pixels, weights))
        if (!rest.empty()) {
          std::tie(pixel, weight) = *rest.begin();
          rest.erase(rest.begin());
        }
      Value term = n.mul(n.gather(x, axis, pixels),
                         n.along(n.constant(output, elementOf(x), weights), axis, rankOf(x)));
      sum = sum ? n.add(sum, term) : term;
    }
    return sum;
  }
};

} // namespace

/// The usual upsampling of a map is TOSA's own op, which back ends have hardware for.
static Value repeatPixels(OnnxNode &n, Ints axes, ArrayRef<double> scales) {
  constexpr int64_t mostRepeats = 256, mostPixels = 16383; // TOSA's limits.
  Value x = n[0];
  Type element = elementOf(x);
  if (rankOf(x) != 4 || n.text("coordinate_transformation_mode") == "tf_crop_and_resize" ||
      !(element.isSignlessInteger(8) || element.isF16() || element.isF32()))
    return {};
  Shape times(4, 1);
  for (auto [axis, scale] : llvm::zip_equal(axes, scales))
    times[axis] = Sampling{n, shapeOf(x)[axis], n.resultShape()[axis], scale}.repeats();
  int64_t channels = times[3] == 1 ? 3 : 1;
  int64_t lines = times[channels == 3 ? 1 : 2], columns = times[channels == 3 ? 2 : 3];
  if (times[0] != 1 || times[channels] != 1 || lines * columns < 2 ||
      std::max(lines, columns) > mostRepeats || *llvm::max_element(n.resultShape()) > mostPixels)
    return {};
  x = n.moveAxis(x, channels, 3);
  Ints sizes = shapeOf(x);
  Value scale = n.shape({2 * lines, 2, 2 * columns, 2}), offset = n.shape({1 - lines, 1 - columns}),
        border = n.shape({lines - 1, columns - 1});
  x = n.create<tosa::ResizeOp>(
      typeOf(x).clone({sizes[0], sizes[1] * lines, sizes[2] * columns, sizes[3]}), x, scale, offset,
      border, tosa::ResizeMode::NEAREST_NEIGHBOR);
  return n.moveAxis(x, 3, channels);
}

static Results lowerResize(OnnxNode &n) {
  Value x = n[0];
  bool isNearest = n.text("mode") == "nearest";
  if (!isNearest && !elementOf(x).isFloat())
    return "it interpolates integers, which runtimes round in different ways";
  Shape axes = n.axes(), sizes = n.integers("sizes");
  SmallVector<double> scales(n.reals("scales"));
  for (auto [axis, size] : llvm::zip(axes, sizes))
    scales.push_back(static_cast<double>(size) / static_cast<double>(shapeOf(x)[axis]));
  if (StringRef policy = n.text("keep_aspect_ratio_policy", "stretch");
      policy != "stretch" && !sizes.empty())
    scales.assign(scales.size(),
                  policy == "not_larger" ? *llvm::min_element(scales) : *llvm::max_element(scales));

  if (Value repeated = isNearest ? repeatPixels(n, axes, scales) : Value())
    return repeated;

  SmallVector<std::pair<int64_t, SmallVector<double>>> masks;
  for (auto [index, axis, scale] : llvm::enumerate(axes, scales)) {
    Sampling s{n, shapeOf(x)[axis], n.resultShape()[axis], scale};
    if (ArrayRef<double> region = n.reals("roi");
        s.mapping() == "tf_crop_and_resize" && region.size() == 2 * axes.size()) {
      s.start = region[index];
      s.end = region[axes.size() + index];
      masks.emplace_back(axis, llvm::map_to_vector(llvm::seq(s.output), [&](int64_t at) -> double {
                           return s.positionOf<float>(at) >= 0 &&
                                  s.positionOf<float>(at) <= static_cast<float>(s.input - 1);
                         }));
    }
    if (scale == 1 && s.start == 0 && s.end == 1)
      continue;
    x = isNearest ? n.gather(x, axis,
                             llvm::map_to_vector(llvm::seq(s.output),
                                                 [&](int64_t at) { return s.nearestTo(at); }))
                  : s.interpolate(x, axis);
  }
  if (!masks.empty() && !elementOf(x).isFloat())
    return "it extrapolates integers";
  for (auto &[axis, isInside] : masks)
    x = n.keepWhere(
        x, shapeOf(n.along(n.constant(std::ssize(isInside), n.integerType(1), 0), axis, rankOf(x))),
        isInside, n.real("extrapolation_value"));
  return x;
}

namespace {

/// A pixel along one axis for each point of a grid, as a float, and its weight.
struct Tap {
  Value pixel, weight;
};

} // namespace

/// Mirrors positions at `low` and `high` until they lie between them.
static Value reflect(OnnxNode &n, Value at, double low, double high) {
  double period = 2 * (high - low);
  if (period == 0)
    return n.limit(at, low, low);
  Value offset = n.sub(at, low);
  offset = n.sub(offset, n.mul(n.apply(Floor, {n.div(offset, period)}), period));
  return n.add(n.apply(Minimum, {offset, n.sub(period, offset)}), low);
}

static SmallVector<Tap> sampleAxis(OnnxNode &n, Value coordinate, int64_t pixels) {
  auto size = static_cast<double>(pixels);
  double margin = n.integer("align_corners") ? 0 : 0.5;
  StringRef mode = n.text("mode"), padding = n.text("padding_mode");
  auto bringInside = [&](Value at) {
    return n.limit(padding == "reflection" ? reflect(n, at, -margin, size - 1 + margin) : at, 0,
                   size - 1);
  };
  Value at = n.sub(n.mul(n.add(coordinate, 1), (size - 1) / 2 + margin), margin);
  SmallVector<Tap> taps;
  if (mode == "nearest") {
    taps.push_back(
        {n.map("math.roundeven", padding == "zeros" ? at : bringInside(at)), n.scalarLike(at, 1)});
  } else {
    Value whole = n.apply(Floor, {at}), part = n.sub(at, whole);
    constexpr double a = -0.75;
    for (int offset :
         mode.contains("cubic") ? SmallVector<int>{-1, 0, 1, 2} : SmallVector<int>{0, 1}) {
      Value d = n.apply(Abs, {n.sub(part, offset)}), weight = n.sub(1, d);
      if (offset < 0 || offset > 1)
        weight = n.sub(n.mul(n.add(n.mul(n.sub(n.mul(d, a), 5 * a), d), 8 * a), d), 4 * a);
      else if (mode.contains("cubic"))
        weight = n.add(n.mul(n.mul(n.sub(n.mul(d, a + 2), a + 3), d), d), 1);
      taps.push_back({n.add(whole, offset), weight});
    }
  }
  for (auto &[pixel, weight] : taps) {
    Value inside = bringInside(pixel);
    if (padding == "zeros")
      weight = n.select(n.apply(Equal, {inside, pixel}), weight, 0.0);
    pixel = inside;
  }
  return taps;
}

static Results lowerGridSample(OnnxNode &n) {
  Value x = n[0], grid = n.cast(n[1], n.floatType());
  if (!elementOf(x).isFloat())
    return "it samples integers";
  int64_t images = shapeOf(x)[0], channels = shapeOf(x)[1], axes = channelsOf(grid);
  grid = n.reshape(grid, {images, sizeOf(grid) / images / axes, axes});
  // The pixels of all images are the rows of one table.
  Value table = n.reshape(n.moveAxis(x, 1, axes + 1), {sizeOf(x) / channels, channels});
  Type i32 = n.integerType(32);
  SmallVector<Tap> corners = {
      {n.constant({images, 1, 1}, i32, llvm::to_vector_of<double>(sequence(images)))}};
  for (auto [axis, size] : llvm::enumerate(shapeOf(x).drop_front(2))) {
    SmallVector<Tap> taps =
        sampleAxis(n, n.slice(grid, 2, axes - 1 - static_cast<int64_t>(axis), 1), size);
    for (const Tap &corner : std::exchange(corners, {}))
      for (const Tap &tap : taps)
        corners.push_back(
            {n.add(n.mul(corner.pixel, static_cast<double>(size)), n.cast(tap.pixel, i32)),
             corner.weight ? n.mul(corner.weight, tap.weight) : tap.weight});
  }
  Value sum;
  for (auto [row, weight] : corners) {
    Value term = n.mul(n.gather(table, 0, n.reshape(row, shapeOf(row).drop_back())),
                       n.cast(weight, elementOf(x)));
    sum = sum ? n.add(sum, term) : term;
  }
  return n.reshape(n.moveAxis(sum, 2, 1), n.resultShape());
}

void addResize(Patterns &patterns) {
  patterns["GridSample"] = {lowerGridSample};
  // It refuses integers where it does more than pick.
  patterns["Resize"] = patterns["Upsample"] = {lowerResize, Picks};
}

} // namespace accel::onnx
