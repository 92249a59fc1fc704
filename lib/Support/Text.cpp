#include "accel/Support/Text.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"

#include <array>
#include <charconv>
#include <cmath>

namespace accel {

llvm::Error locate(const llvm::Twine &where, llvm::Error error) {
  if (!error)
    return llvm::Error::success();
  return llvm::createStringError(where + ": " + llvm::toString(std::move(error)));
}

std::string printNumber(double value) {
  std::array<char, 32> text{};
  char *begin = text.data(), *end = begin + text.size();
  bool whole = value == std::floor(value) && std::abs(value) < 1e15;
  return {begin, whole ? std::to_chars(begin, end, value, std::chars_format::fixed).ptr
                       : std::to_chars(begin, end, value).ptr};
}

std::string printBytes(int64_t bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB"};
  auto size = static_cast<double>(bytes);
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit)
    size /= 1024;
  return printNumber(std::round(size * 10) / 10) + " " + units[unit];
}

std::string suggest(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> known) {
  llvm::StringRef closest;
  size_t least = word.size() / 3 + 2;
  for (llvm::StringRef candidate : known) {
    size_t distance = word.edit_distance_insensitive(candidate);
    // "scratchpad_size" for "scratchpad" is a likelier slip than its distance says.
    if (word.starts_with_insensitive(candidate) || candidate.starts_with_insensitive(word))
      distance = std::min(distance, word.size() / 3 + 1);
    if (distance < least) {
      least = distance;
      closest = candidate;
    }
  }
  return closest.empty() ? "" : ("; did you mean '" + closest + "'?").str();
}

llvm::StringRef likelySlipInYaml(llvm::StringRef line) {
  if (!llvm::json::isUTF8(line))
    return " (this line is not UTF-8: save the file in that encoding)";
  if (line.contains("\u00A0"))
    return " (this line has a no-break space: type a plain one)";
  if (line.ltrim(' ').starts_with("\t"))
    return " (indent with spaces, not tabs)";
  if (llvm::Regex("^[ -]*[a-z0-9_]+:[^[:space:]]").match(line))
    return " (put a space after the colon)";
  return "";
}

std::string withoutByteOrderMark(llvm::StringRef text) {
  llvm::ArrayRef<char> bytes(text.data(), text.size());
  std::string utf8;
  if (!llvm::hasUTF16ByteOrderMark(bytes) || !llvm::convertUTF16ToUTF8String(bytes, utf8))
    utf8 = text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  return utf8;
}

} // namespace accel
