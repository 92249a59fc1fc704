// The text of an op's fields: `(output = {memory = dram, address = 64}, block = {rows = 4})`.
#ifndef ACCEL_LIB_DIALECT_ACCELISA_FIELDSYNTAX_H
#define ACCEL_LIB_DIALECT_ACCELISA_FIELDSYNTAX_H

#include "accel/ISA/Fields.h"

#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/StringExtras.h"

namespace accel::isa_ops {

/// Takes any names. It is the op's verifier that holds them against the schema.
mlir::ParseResult parseFields(mlir::OpAsmParser &parser, mlir::DictionaryAttr &fields);

using ItemPrinter = void (*)(mlir::OpAsmPrinter &, mlir::Attribute);
void printList(mlir::OpAsmPrinter &printer, mlir::ArrayAttr items, ItemPrinter printItem);
void printScalar(mlir::OpAsmPrinter &printer, mlir::Attribute value);

template <typename T>
void printValue(mlir::OpAsmPrinter &printer, mlir::Attribute value);

/// Prints in the order of the schema, not in that of the dictionary.
template <Described T>
void printEntries(mlir::OpAsmPrinter &printer, mlir::DictionaryAttr entries) {
  llvm::ListSeparator comma;
  forEachField<T>([&]<typename Member>(const Field<T, Member> &field) {
    if (mlir::Attribute value = entries.get(field.name)) {
      printer << llvm::StringRef(comma) << field.name << " = ";
      printValue<Member>(printer, value);
    }
  });
}

/// `value` stands for a `T`: the printer uses custom syntax on verified ops only.
template <typename T>
void printValue(mlir::OpAsmPrinter &printer, mlir::Attribute value) {
  if constexpr (Described<T>) {
    printer << '{';
    printEntries<T>(printer, llvm::cast<mlir::DictionaryAttr>(value));
    printer << '}';
  } else if constexpr (isInstanceOf<T, std::vector>) {
    printList(printer, llvm::cast<mlir::ArrayAttr>(value), printValue<typename T::value_type>);
  } else if constexpr (isInstanceOf<T, std::optional>) {
    printValue<typename T::value_type>(printer, value);
  } else if constexpr (std::is_enum_v<T>) {
    printer << llvm::cast<mlir::StringAttr>(value).getValue();
  } else {
    printScalar(printer, value);
  }
}

template <typename Op>
void printFields(mlir::OpAsmPrinter &printer, Op, mlir::DictionaryAttr fields) {
  printer << '(';
  printEntries<typename Op::Struct>(printer, fields);
  printer << ')';
}

} // namespace accel::isa_ops

#endif // ACCEL_LIB_DIALECT_ACCELISA_FIELDSYNTAX_H
