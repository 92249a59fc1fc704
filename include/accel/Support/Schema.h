// Lists a struct's fields once, so that files, text and reference pages need not list them again.
#ifndef ACCEL_SUPPORT_SCHEMA_H
#define ACCEL_SUPPORT_SCHEMA_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <bit>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

namespace accel {

template <typename Struct, typename T>
struct Field {
  constexpr Field(const char *name, T Struct::*member, const char *description = "")
      : name(name), member(member), description(description) {}

  const char *name;
  T Struct::*member;
  const char *description;
};

template <typename Struct, typename T>
Struct ownerOf(const Field<Struct, T> &);

/// Each of `Fields` is a `Field`, or is derived from one to say more.
template <typename... Fields>
struct Schema {
  constexpr Schema(const char *name, Fields... fields) : name(name), fields(fields...) {
    static_assert(
        !requires {
          std::common_type_t<decltype(ownerOf(fields))...>{Any<Fields>{}..., Any<void>{}};
        }, "the struct has a field that its schema lacks: add it at the end of the schema");
  }

  const char *name;
  std::tuple<Fields...> fields;

private:
  template <typename>
  struct Any {
    template <typename T>
    operator T() const;
  };
};

/// Specialised for each described struct as its `Schema`.
template <typename Struct>
inline constexpr std::nullptr_t schema = nullptr;

template <typename T>
concept Described = requires { schema<T>.fields; };

template <typename T, template <typename...> typename Template>
inline constexpr bool isInstanceOf = false;
template <typename... Ts, template <typename...> typename Template>
inline constexpr bool isInstanceOf<Template<Ts...>, Template> = true;

/// Calls `visit` with each `Field` of `Struct`, in order.
template <Described Struct, typename Visitor>
void forEachField(Visitor visit) {
  std::apply([&](const auto &...field) { (visit(field), ...); }, schema<Struct>.fields);
}

/// Calls `visit` with a default value of each alternative of `Variant`, in order.
template <typename Variant, typename Visitor>
void forEachAlternative(Visitor visit) {
  [&]<typename... Ts>(std::variant<Ts...> *) {
    (visit(Ts{}), ...);
  }(static_cast<Variant *>(nullptr));
}

/// Equality field by field, and of floats bit by bit.
template <typename T>
bool identical(const T &a, const T &b) {
  if constexpr (Described<T>) {
    bool same = true;
    forEachField<T>([&](const auto &f) { same = same && identical(a.*f.member, b.*f.member); });
    return same;
  } else if constexpr (isInstanceOf<T, std::vector>) {
    return llvm::equal(a, b, identical<typename T::value_type>);
  } else if constexpr (isInstanceOf<T, std::optional>) {
    return a && b ? identical(*a, *b) : !a && !b;
  } else if constexpr (isInstanceOf<T, std::variant>) {
    return a.index() == b.index() &&
           std::visit([&]<typename U>(const U &x) { return identical(x, std::get<U>(b)); }, a);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<uint64_t>(double{a}) == std::bit_cast<uint64_t>(double{b});
  } else if constexpr (requires { a.data.equals(b.data); }) {
    return a.data == b.data;
  } else {
    return a == b;
  }
}

template <Described Struct, typename T>
bool hasDefault(const Struct &value, const Field<Struct, T> &field) {
  static const Struct defaults{};
  return identical(value.*field.member, defaults.*field.member);
}

} // namespace accel

#endif // ACCEL_SUPPORT_SCHEMA_H
