#include "accel/Dialect/AccelISA/FieldAttributes.h"

#include "mlir/IR/BuiltinTypes.h"

namespace accel::isa_ops {

/// A splat takes a few bytes of text, whatever its size.
static constexpr int64_t maxSplatBytes = int64_t{1} << 30;

mlir::Attribute toAttribute(mlir::Builder &builder, const std::string &text) {
  return builder.getStringAttr(text);
}

mlir::Attribute toAttribute(mlir::Builder &builder, const Target &target) {
  return builder.getStringAttr(printTargetBriefly(target));
}

mlir::Attribute toAttribute(mlir::Builder &builder, const isa::Bytes &bytes) {
  auto type = mlir::RankedTensorType::get({std::ssize(bytes.data)}, builder.getI8Type());
  return mlir::DenseElementsAttr::get(type, bytes.data);
}

std::optional<int64_t> integerOf(mlir::Attribute attribute) {
  auto integer = llvm::dyn_cast<mlir::IntegerAttr>(attribute);
  if (!integer || !integer.getType().isSignlessInteger(64))
    return std::nullopt;
  return integer.getInt();
}

llvm::Error fromAttribute(mlir::Attribute attribute, std::string &text) {
  auto string = llvm::dyn_cast<mlir::StringAttr>(attribute);
  if (!string)
    return makeError("expected a string");
  text = string.str();
  return llvm::Error::success();
}

llvm::Error fromAttribute(mlir::Attribute attribute, Target &target) {
  std::string text;
  if (llvm::Error error = fromAttribute(attribute, text))
    return error;
  return parseTarget(text, "custom").moveInto(target);
}

llvm::Error fromAttribute(mlir::Attribute attribute, isa::Bytes &bytes) {
  auto dense = llvm::dyn_cast<mlir::DenseIntOrFPElementsAttr>(attribute);
  if (!dense || !dense.getElementType().isIntOrFloat() ||
      !llvm::is_contained({8U, 16U, 32U, 64U}, dense.getElementType().getIntOrFloatBitWidth()))
    return makeError("expected dense elements of 8, 16, 32 or 64 bits");
  llvm::ArrayRef<char> raw = dense.getRawData();
  int64_t copies = dense.isSplat() ? dense.getNumElements() : 1;
  if (copies < 0 || (copies > 1 && copies > maxSplatBytes / std::ssize(raw)))
    return makeError("a splat has at most {0}", printBytes(maxSplatBytes));
  std::vector<uint8_t> data;
  data.reserve(copies * raw.size());
  for (int64_t copy = 0; copy < copies; ++copy)
    llvm::append_range(data, raw);
  bytes = isa::Bytes::own(std::move(data));
  return llvm::Error::success();
}

llvm::Error fromAttribute(mlir::Attribute attribute, bool &flag) {
  auto boolean = llvm::dyn_cast<mlir::BoolAttr>(attribute);
  if (!boolean)
    return makeError("expected true or false");
  flag = boolean.getValue();
  return llvm::Error::success();
}

llvm::Error fromAttribute(mlir::Attribute attribute, double &number) {
  if (auto real = llvm::dyn_cast<mlir::FloatAttr>(attribute))
    number = real.getValueAsDouble();
  else if (std::optional<int64_t> integer = integerOf(attribute))
    number = static_cast<double>(*integer);
  else
    return makeError("expected a number");
  return llvm::Error::success();
}

llvm::Error fromAttribute(mlir::Attribute attribute, float &number) {
  double wide = 0;
  llvm::Error error = fromAttribute(attribute, wide);
  number = static_cast<float>(wide);
  return error;
}

} // namespace accel::isa_ops
