#include "accel/Runtime/Npy.h"

#include "accel/Support/StridedCopy.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MemoryBuffer.h"

#include <bit>

namespace accel {
namespace {

static_assert(std::endian::native == std::endian::little, "accel needs a little-endian host");

constexpr llvm::StringLiteral magic = "\x93NUMPY";
constexpr size_t maxRank = 64;

/// NumPy's code for each `ElementType`.
constexpr std::array<llvm::StringRef, enumNames<ElementType>.size()> typeCodes = {
    "i1", "u1", "i2", "u2", "i4", "i8", "i8", "f2", "V2", "f4", "b1"};

struct Header {
  std::optional<llvm::StringRef> descr;
  std::optional<bool> fortranOrder;
  std::optional<std::vector<int64_t>> shape;
};

/// Reads a Python literal such as `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
struct HeaderParser {
  llvm::StringRef rest;
  Header header;

  bool accept(llvm::StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  /// Items with commas between them, and perhaps after the last, up to `close`.
  bool items(llvm::StringRef close, llvm::function_ref<bool()> item) {
    while (!accept(close)) {
      if (!item())
        return false;
      if (!accept(","))
        return accept(close);
    }
    return true;
  }

  std::optional<llvm::StringRef> string() {
    for (llvm::StringRef quote : {"'", "\""}) {
      if (accept(quote)) {
        llvm::StringRef text;
        std::tie(text, rest) = rest.split(quote);
        return text;
      }
    }
    return std::nullopt;
  }

  bool size() {
    uint64_t size = 0;
    rest = rest.ltrim();
    if (rest.consumeInteger(10, size) || size > INT64_MAX || header.shape->size() == maxRank)
      return false;
    accept("L"); // Python 2 wrote its long integers so.
    header.shape->push_back(static_cast<int64_t>(size));
    return true;
  }

  bool entry() {
    std::optional<llvm::StringRef> key = string();
    if (!key || !accept(":"))
      return false;
    if (key == "descr")
      return (header.descr = string()).has_value();
    if (key == "fortran_order")
      return *(header.fortranOrder = accept("True")) || accept("False");
    header.shape.emplace();
    return key == "shape" && accept("(") && items(")", [&] { return size(); });
  }

  bool parse() {
    return accept("{") && items("}", [&] { return entry(); }) && header.descr &&
           header.fortranOrder && header.shape;
  }
};

/// Reads the header, and leaves the data in `bytes`.
llvm::Expected<Header> takeHeader(llvm::StringRef &bytes) {
  if (bytes.starts_with("PK"))
    return makeError("this is a zip archive, such as .npz; save each array with numpy.save");
  if (!bytes.consume_front(magic))
    return makeError("not a .npy file; save the array with numpy.save");
  if (bytes.size() < 6)
    return makeError("the .npy header is cut short");
  int version = static_cast<uint8_t>(bytes[0]);
  if (version < 1 || version > 3)
    return makeError(".npy version {0} is unknown; versions 1 to 3 are read", version);
  size_t length = version == 1 ? llvm::support::endian::read16le(bytes.data() + 2)
                               : llvm::support::endian::read32le(bytes.data() + 2);
  bytes = bytes.drop_front(version == 1 ? 4 : 6);
  if (length > bytes.size())
    return makeError("the .npy header is cut short");
  HeaderParser parser{bytes.take_front(length), {}};
  if (!parser.parse())
    return makeError("the .npy header does not describe a plain array of numbers");
  bytes = bytes.drop_front(length);
  return parser.header;
}

llvm::Expected<ElementType> parseType(llvm::StringRef descr) {
  llvm::StringRef code = descr.ltrim("<>|=");
  if (code == "i8")
    return ElementType::I64;
  if (const auto *found = llvm::find(typeCodes, code); found != typeCodes.end())
    return static_cast<ElementType>(found - typeCodes.begin());
  if (code == "f8")
    return makeError("the array is float64, which no program takes: convert it with astype");
  return makeError("the array has the NumPy type '{0}', which no program takes", descr);
}

/// Copies column-major `source` to `array`.
void copyFromFortranOrder(llvm::StringRef source, Array &array) {
  size_t rank = array.shape.size();
  std::vector<int64_t> from(rank, 1), to(rank, 1);
  for (size_t axis = 1; axis < rank; ++axis) {
    from[axis] = from[axis - 1] * array.shape[axis - 1];
    to[rank - 1 - axis] = to[rank - axis] * array.shape[rank - axis];
  }
  stridedCopy(array.shape, byteSize(array.type), source.bytes_begin(), from, array.data.data(), to);
}

} // namespace

llvm::Expected<Array> parseNpy(llvm::StringRef bytes) {
  llvm::Expected<Header> header = takeHeader(bytes);
  if (!header)
    return header.takeError();
  llvm::Expected<ElementType> type = parseType(*header->descr);
  if (!type)
    return type.takeError();
  Array array{*type, *header->shape, {}};
  if (int64_t wanted = arrayBytes(array.type, array.shape); wanted != std::ssize(bytes))
    return makeError("{0} takes {1} bytes, but the file has {2} after its header",
                     printArrayType(array.type, array.shape), wanted, bytes.size());
  array.data.assign(bytes.bytes_begin(), bytes.bytes_end());
  if (*header->fortranOrder && !bytes.empty())
    copyFromFortranOrder(bytes, array);
  if (header->descr->starts_with(">"))
    for (auto element = array.data.begin(); element != array.data.end(); element += byteSize(*type))
      std::reverse(element, element + byteSize(*type));
  if (array.type == ElementType::Bool)
    for (uint8_t &element : array.data)
      element = element != 0;
  return array;
}

llvm::Expected<Array> readNpy(llvm::StringRef path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path, /*IsText=*/false,
                                                 /*RequiresNullTerminator=*/false);
  if (!file)
    return makeError("cannot read '{0}': {1}", path, file.getError().message());
  llvm::Expected<Array> array = parseNpy((*file)->getBuffer());
  if (!array)
    return locate(path, array.takeError());
  return array;
}

void printNpy(ArrayView array, llvm::raw_ostream &stream) {
  std::string header = llvm::formatv(
      "{{'descr': '{0}{1}', 'fortran_order': False, 'shape': ({2}{3}), }",
      byteSize(array.type) == 1 ? "|" : "<", typeCodes[static_cast<size_t>(array.type)],
      llvm::make_range(array.shape.begin(), array.shape.end()), array.shape.size() == 1 ? "," : "");
  size_t used = magic.size() + 4 + header.size() + 1;
  header += std::string(llvm::alignTo(used, 64) - used, ' ') + "\n";
  stream << magic << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(stream, header.size(), llvm::endianness::little);
  stream << header << llvm::toStringRef(array.data);
}

} // namespace accel
