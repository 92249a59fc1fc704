// Numbers and errors as text.
#ifndef ACCEL_SUPPORT_TEXT_H
#define ACCEL_SUPPORT_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

#include <string>

namespace accel {

/// An error whose message is formatted as by `llvm::formatv`.
template <typename... Arguments>
llvm::Error makeError(const char *format, Arguments &&...arguments) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Arguments>(arguments)...).str());
}

/// `error` with "`where`: " ahead of its message. Success stays success.
llvm::Error locate(const llvm::Twine &where, llvm::Error error);

/// The shortest decimal that reads back as `value`.
std::string printNumber(double value);

/// A size for people to read, such as "1.5 MiB".
std::string printBytes(int64_t bytes);

/// "; did you mean 'x'?" for the one of `known` that `word` is closest to, if any is close.
std::string suggest(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> known);

/// Names what is hard to see in a line that has an error, or what YAML's own message would not.
llvm::StringRef likelySlipInYaml(llvm::StringRef line);

/// UTF-8, also if the mark says that `text` is UTF-16.
std::string withoutByteOrderMark(llvm::StringRef text);

} // namespace accel

#endif // ACCEL_SUPPORT_TEXT_H
