#include "Node.h"

using namespace mlir;

namespace accel::onnx {

Type OnnxNode::resultElement() {
  Type element = elementOf(op->getResult(0));
  return element.isUnsignedInteger() ? integerType(32) : element;
}

int64_t OnnxNode::integer(StringRef attribute, int64_t otherwise) const {
  Shape values = integers(attribute, otherwise);
  return values.empty() ? otherwise : values.front();
}

double OnnxNode::real(StringRef attribute, double otherwise) const {
  return reals(attribute).empty() ? otherwise : reals(attribute).front();
}

StringRef OnnxNode::text(StringRef attribute, StringRef otherwise) const {
  auto attr = op->getAttrOfType<StringAttr>(attribute);
  return attr ? attr.getValue() : otherwise;
}

Shape OnnxNode::integers(StringRef attribute, Ints otherwise) const {
  auto attr = op->getAttrOfType<DenseI64ArrayAttr>(attribute);
  return Shape(attr ? attr.asArrayRef() : otherwise);
}

ArrayRef<double> OnnxNode::reals(StringRef attribute) const {
  auto attr = op->getAttrOfType<DenseF64ArrayAttr>(attribute);
  return attr ? attr.asArrayRef() : ArrayRef<double>();
}

int64_t OnnxNode::axis() const {
  return llvm::mod(integer("axis"), std::max<int64_t>(rankOf(inputs.front()), 1));
}

Shape OnnxNode::axes() const {
  int64_t rank = rankOf(inputs.front());
  return llvm::map_to_vector(integers("axes", sequence(rank)),
                             [&](int64_t axis) { return llvm::mod(axis, rank); });
}

SmallVector<WindowAxis> OnnxNode::window(Ints kernel) const {
  size_t count = kernel.size();
  Shape strides = integers("strides", Shape(count, 1)),
        dilations = integers("dilations", Shape(count, 1)),
        pads = integers("pads", Shape(2 * count, 0));
  StringRef mode = text("auto_pad");
  SmallVector<WindowAxis> axes;
  for (size_t i = 0; i < count; ++i) {
    WindowAxis &axis = axes.emplace_back(
        WindowAxis{kernel[i], strides[i], dilations[i], pads[i], pads[count + i]});
    if (!mode.starts_with("SAME"))
      continue;
    int64_t reach = axis.span(resultShape()[2 + i]);
    int64_t total = std::max<int64_t>(reach - shapeOf(inputs.front())[2 + i], 0);
    axis.padBefore = mode == "SAME_UPPER" ? total / 2 : total - total / 2;
    axis.padAfter = total - axis.padBefore;
  }
  return axes;
}

} // namespace accel::onnx
