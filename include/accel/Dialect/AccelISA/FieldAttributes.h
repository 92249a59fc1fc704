// A program's structs as attributes, and back, by their schemas.
//
// A struct is a dictionary of the fields that differ from their defaults, a list is an array, and
// an enumerator is its name.
#ifndef ACCEL_DIALECT_ACCELISA_FIELDATTRIBUTES_H
#define ACCEL_DIALECT_ACCELISA_FIELDATTRIBUTES_H

#include "accel/ISA/Fields.h"
#include "accel/Support/Text.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

#include <limits>

namespace accel::isa_ops {

mlir::Attribute toAttribute(mlir::Builder &builder, const std::string &text);
mlir::Attribute toAttribute(mlir::Builder &builder, const Target &target);
mlir::Attribute toAttribute(mlir::Builder &builder, const isa::Bytes &bytes);

template <typename T>
mlir::Attribute toAttribute(mlir::Builder &builder, const T &value) {
  if constexpr (Described<T>) {
    llvm::SmallVector<mlir::NamedAttribute> entries;
    forEachField<T>([&](const auto &field) {
      if (!hasDefault(value, field))
        entries.emplace_back(field.name, toAttribute(builder, value.*field.member));
    });
    return builder.getDictionaryAttr(entries);
  } else if constexpr (isInstanceOf<T, std::vector>) {
    llvm::SmallVector<mlir::Attribute> items;
    for (const auto &item : value)
      items.push_back(toAttribute(builder, item));
    return builder.getArrayAttr(items);
  } else if constexpr (isInstanceOf<T, std::optional>) {
    return toAttribute(builder, *value);
  } else if constexpr (isInstanceOf<T, std::variant>) {
    llvm_unreachable("steps and instructions are ops");
  } else if constexpr (std::is_enum_v<T>) {
    return builder.getStringAttr(nameOf(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    return builder.getBoolAttr(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return builder.getF64FloatAttr(value);
  } else {
    return builder.getI64IntegerAttr(value);
  }
}

/// The value of an i64 attribute, which is what a plain integer parses to.
std::optional<int64_t> integerOf(mlir::Attribute attribute);

llvm::Error fromAttribute(mlir::Attribute attribute, std::string &text);
llvm::Error fromAttribute(mlir::Attribute attribute, Target &target);
llvm::Error fromAttribute(mlir::Attribute attribute, isa::Bytes &bytes);
llvm::Error fromAttribute(mlir::Attribute attribute, bool &flag);
llvm::Error fromAttribute(mlir::Attribute attribute, double &number);
llvm::Error fromAttribute(mlir::Attribute attribute, float &number);
template <Described T>
llvm::Error fromAttribute(mlir::Attribute attribute, T &value);

template <std::integral T>
llvm::Error fromAttribute(mlir::Attribute attribute, T &value) {
  int64_t low = std::numeric_limits<T>::min(), high = std::numeric_limits<T>::max();
  std::optional<int64_t> number = integerOf(attribute);
  if (!number || *number < low || *number > high)
    return makeError("expected an integer from {0} to {1}", low, high);
  value = static_cast<T>(*number);
  return llvm::Error::success();
}

template <typename T>
  requires std::is_enum_v<T>
llvm::Error fromAttribute(mlir::Attribute attribute, T &value) {
  auto name = llvm::dyn_cast<mlir::StringAttr>(attribute);
  std::optional<T> parsed = name ? parseEnum<T>(name) : std::nullopt;
  if (!parsed)
    return makeError("expected one of {0}",
                     llvm::make_range(enumNames<T>.begin(), enumNames<T>.end()));
  value = *parsed;
  return llvm::Error::success();
}

template <typename T>
llvm::Error fromAttribute(mlir::Attribute attribute, std::optional<T> &value) {
  return fromAttribute(attribute, value.emplace());
}

template <typename T>
llvm::Error fromAttribute(mlir::Attribute attribute, std::vector<T> &list) {
  auto items = llvm::dyn_cast<mlir::ArrayAttr>(attribute);
  if (!items)
    return makeError("expected a list");
  for (mlir::Attribute item : items)
    if (llvm::Error error = fromAttribute(item, list.emplace_back()))
      return error;
  return llvm::Error::success();
}

inline llvm::Error fromAttribute(mlir::Attribute, std::vector<isa::Phase> &) {
  return makeError("write each phase as an op");
}

inline llvm::Error fromAttribute(mlir::Attribute, std::vector<isa::Program> &) {
  return makeError("write each host program as an op");
}

template <Described T>
llvm::Error fromAttribute(mlir::Attribute attribute, T &value) {
  auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(attribute);
  if (!entries)
    return makeError("expected fields in braces");
  llvm::SmallVector<llvm::StringRef, 16> names;
  llvm::Error error = llvm::Error::success();
  forEachField<T>([&](const auto &field) {
    names.push_back(field.name);
    if (mlir::Attribute entry = entries.get(field.name); entry && !error)
      error = locate(field.name, fromAttribute(entry, value.*field.member));
  });
  if (error)
    return error;
  for (mlir::NamedAttribute entry : entries) {
    llvm::StringRef name = entry.getName();
    if (llvm::is_contained(names, name))
      continue;
    std::string hint = suggest(name, names);
    return makeError("unknown field '{0}'{1}", name,
                     hint.empty() ? "; the fields are " + llvm::join(names, ", ") : hint);
  }
  return llvm::Error::success();
}

/// Reads the fields of `op` into `value`, or reports why it cannot.
template <Described T>
mlir::LogicalResult readFields(mlir::Operation *op, T &value) {
  if (llvm::Error error = fromAttribute(op->getAttr("fields"), value))
    return op->emitOpError(llvm::toString(std::move(error)));
  return mlir::success();
}

} // namespace accel::isa_ops

#endif // ACCEL_DIALECT_ACCELISA_FIELDATTRIBUTES_H
