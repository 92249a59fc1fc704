// What the parts of the extension share.
#ifndef ACCEL_PYTHON_NATIVE_SUPPORT_H
#define ACCEL_PYTHON_NATIVE_SUPPORT_H

#include "accel/Support/Enum.h"
#include "accel/Support/OutputFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <shared_mutex>
#include <stdexcept>

namespace accel::python {

namespace nb = nanobind;
using std::filesystem::path;
using Shape = std::vector<int64_t>;
using Buffer = nb::ndarray<const uint8_t, nb::c_contig, nb::device::cpu>;

// nanobind turns these into Python's exceptions. Neither passes through accel's libraries.
struct AccelError : std::runtime_error {
  using runtime_error::runtime_error;
};
struct CompileError : AccelError {
  using AccelError::AccelError;
};

/// Python takes UTF-8 only, and a message may quote a damaged file or a file's name.
inline std::string readable(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

inline void raiseIf(llvm::Error error) {
  if (error)
    throw AccelError(readable(toString(std::move(error))));
}

template <typename T>
T valueOf(llvm::Expected<T> result) {
  raiseIf(result.takeError());
  return std::move(*result);
}

template <typename Enum>
Enum named(const std::string &name) {
  if (std::optional<Enum> value = parseEnum<Enum>(name))
    return *value;
  std::vector<std::string> names(enumNames<Enum>.begin(), enumNames<Enum>.end());
  throw std::invalid_argument("'" + name + "' is none of " + llvm::join(names, ", "));
}

/// Shared by all work that runs without the GIL. A fork waits for that to end, because the child
/// would inherit its locks and its half-written state, but not its thread.
inline std::shared_mutex forkLock;

template <typename Function>
auto withoutGil(Function function) {
  nb::gil_scoped_release released;
  std::shared_lock working(forkLock);
  return function();
}

inline std::string printed(Printer print) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  print(stream);
  return text;
}

inline llvm::StringRef viewOf(const nb::bytes &bytes) { return {bytes.c_str(), bytes.size()}; }
inline nb::bytes bytesOf(const std::string &data) { return nb::bytes(data.data(), data.size()); }

void bindCompiler(nb::module_ &module);
void bindSession(nb::module_ &module);

} // namespace accel::python

#endif // ACCEL_PYTHON_NATIVE_SUPPORT_H
