#include "accel/Runtime/Floats.h"

#include "accel/Support/Text.h"

#include <cmath>
#include <cstring>

namespace accel {

/// Calls `visit` with a zero of the C++ type that stores `type`, which is an integer.
static void withStorage(ElementType type, auto visit) {
  if (type == ElementType::I8)
    visit(int8_t{});
  else if (type == ElementType::I16)
    visit(int16_t{});
  else if (type == ElementType::U16)
    visit(uint16_t{});
  else if (byteSize(type) == 1)
    visit(uint8_t{});
  else if (byteSize(type) == 4)
    visit(int32_t{});
  else
    visit(int64_t{});
}

template <typename From, typename To>
static Array convertEach(ArrayView array, ElementType type, auto convert) {
  size_t count = array.data.size() / sizeof(From);
  Array result{type, array.shape.vec(), std::vector<uint8_t>(count * sizeof(To))};
  for (size_t index = 0; index < count; ++index) {
    From from{};
    std::memcpy(&from, &array.data[index * sizeof from], sizeof from);
    auto to = static_cast<To>(convert(from));
    std::memcpy(&result.data[index * sizeof to], &to, sizeof to);
  }
  return result;
}

static Array quantize(ArrayView floats, const isa::HostTensor &tensor) {
  Array result;
  withStorage(tensor.type, [&]<typename T>(T) {
    double low = std::max(static_cast<double>(std::numeric_limits<T>::min()), -0x1p47);
    double high = std::min(static_cast<double>(std::numeric_limits<T>::max()), 0x1p47 - 1);
    result = convertEach<float, T>(floats, tensor.type, [&](float value) {
      double step = std::nearbyint(value / static_cast<float>(tensor.scale));
      return std::fmin(std::fmax(step + static_cast<double>(tensor.zeroPoint), low), high);
    });
  });
  return result;
}

static Array dequantize(ArrayView integers, const isa::HostTensor &tensor) {
  Array result;
  withStorage(tensor.type, [&]<typename T>(T) {
    result = convertEach<T, float>(integers, ElementType::F32, [&](T value) {
      return (static_cast<double>(value) - static_cast<double>(tensor.zeroPoint)) * tensor.scale;
    });
  });
  return result;
}

llvm::Expected<std::vector<Array>> runOnFloats(Session &session, llvm::ArrayRef<ArrayView> inputs) {
  const isa::Program &program = session.program();
  auto hasScale = [&](int32_t tensor) { return program.tensors[tensor].scale != 0; };
  auto isNarrow = [&](int32_t tensor) {
    ElementType type = program.tensors[tensor].type;
    return !isFloat(type) && type != ElementType::Bool && byteSize(type) <= 2;
  };
  if (llvm::none_of(llvm::concat<const int32_t>(program.inputs, program.outputs), hasScale) &&
      llvm::any_of(llvm::concat<const int32_t>(program.inputs, program.outputs), isNarrow))
    return makeError("the model does not say what the program's integers stand for");
  std::vector<ArrayView> views(inputs.begin(), inputs.end());
  std::vector<Array> quantized(inputs.size());
  for (auto [view, array, tensor] : llvm::zip(views, quantized, program.inputs)) {
    if (!hasScale(tensor))
      continue;
    if (view.type != ElementType::F32)
      return makeError("input {0} is {1}, but must be f32 to be quantised", &view - views.data(),
                       printArrayType(view.type, view.shape));
    view = array = quantize(view, program.tensors[tensor]);
  }
  llvm::Expected<std::vector<Array>> outputs = session.run(views);
  if (outputs)
    for (auto [output, tensor] : llvm::zip_equal(*outputs, program.outputs))
      if (hasScale(tensor))
        output = dequantize(output, program.tensors[tensor]);
  return outputs;
}

} // namespace accel
