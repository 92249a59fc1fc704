// Reads target files.
#include "TargetKeys.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace accel {
namespace {

namespace yaml = llvm::yaml;

constexpr size_t maxFileBytes = 64 << 10;

/// One `key: value` of the file.
struct Entry {
  std::string key;
  std::string value;
  unsigned line = 0;
  /// The items of `devices`, if that is a list.
  std::vector<std::vector<Entry>> devices;
};

const Target *findBuiltIn(llvm::StringRef name) {
  const Target *found =
      llvm::find_if(builtInTargets(), [&](const Target &target) { return target.name == name; });
  return found == builtInTargets().end() ? nullptr : found;
}

std::string listBuiltIns() {
  return llvm::join(llvm::map_range(builtInTargets(), [](const Target &t) { return t.name; }),
                    ", ");
}

const Entry *findEntry(llvm::ArrayRef<Entry> entries, llvm::StringRef key) {
  const Entry *found = llvm::find_if(entries, [&](const Entry &entry) { return entry.key == key; });
  return found == entries.end() ? nullptr : found;
}

/// Turns YAML into entries, and entries into a target. The first error is the one that it keeps.
class TargetReader {
public:
  TargetReader(llvm::StringRef text, llvm::StringRef fileName) : text(text), fileName(fileName) {
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &diagnostic, void *reader) {
          static_cast<TargetReader *>(reader)->fail(diagnostic.getLineNo(),
                                                    "not valid YAML: " + diagnostic.getMessage());
        },
        this);
  }

  llvm::Expected<Target> read() {
    std::vector<Entry> entries = readDocument();
    if (problem.empty())
      build(entries);
    if (!problem.empty())
      return llvm::createStringError(problem);
    return target;
  }

private:
  void fail(unsigned line, const llvm::Twine &message) {
    if (!problem.empty())
      return;
    llvm::StringRef rest = text;
    for (unsigned skipped = 1; skipped < line; ++skipped)
      rest = rest.split('\n').second;
    problem = (fileName + ":" + llvm::Twine(line) + ": " + message +
               likelySlipInYaml(rest.split('\n').first))
                  .str();
  }
  void check(const Entry &entry, llvm::Error error) {
    if (error)
      fail(entry.line, llvm::toString(std::move(error)));
  }

  unsigned lineOf(const yaml::Node *node) const {
    llvm::SMLoc start = node ? node->getSourceRange().Start : llvm::SMLoc();
    return sources.FindBufferContainingLoc(start) ? sources.FindLineNumber(start) : 1;
  }

  std::optional<std::string> scalar(const yaml::Node *node) {
    if (const auto *alias = llvm::dyn_cast_if_present<yaml::AliasNode>(node))
      return resolve(*alias, anchoredValues, "value");
    const auto *value = llvm::dyn_cast_if_present<yaml::ScalarNode>(node);
    if (!value)
      return std::nullopt;
    llvm::SmallString<32> storage;
    return anchoredValues[value->getAnchor()] = value->getValue(storage).str();
  }

  template <typename T>
  T resolve(const yaml::AliasNode &alias, const llvm::StringMap<T> &anchored,
            llvm::StringRef what) {
    if (!anchored.contains(alias.getName()))
      fail(lineOf(&alias), "no " + what + " above has the anchor &" + alias.getName());
    return anchored.lookup(alias.getName());
  }

  std::vector<Entry> readDocument() {
    yaml::Stream stream(text, sources);
    yaml::document_iterator document = stream.begin();
    std::vector<Entry> entries = readMapping(document->getRoot(), /*topLevel=*/true);
    if (problem.empty() && ++document != stream.end())
      fail(lineOf(document->getRoot()), "expected the end of the target");
    return entries;
  }

  std::vector<Entry> readMapping(yaml::Node *node, bool topLevel) {
    if (auto *alias = llvm::dyn_cast_if_present<yaml::AliasNode>(node))
      return resolve(*alias, anchoredMappings, "device");
    auto *mapping = llvm::dyn_cast_if_present<yaml::MappingNode>(node);
    if (!mapping) {
      fail(lineOf(node), "expected 'key: value', such as 'scratchpad: 256 KiB'");
      return {};
    }
    std::vector<Entry> entries, merged;
    for (yaml::KeyValueNode &pair : *mapping) {
      if (auto *alias = llvm::dyn_cast_if_present<yaml::AliasNode>(pair.getValue());
          alias && scalar(pair.getKey()) == "<<") {
        merged = readMapping(alias, topLevel);
        continue;
      }
      Entry entry = readEntry(pair, topLevel);
      if (const Entry *earlier = findEntry(entries, entry.key))
        fail(entry.line, llvm::formatv("'{0}' is set on line {1} too", entry.key, earlier->line));
      if (!problem.empty())
        break;
      entries.push_back(std::move(entry));
    }
    for (Entry &entry : merged)
      if (!findEntry(entries, entry.key))
        entries.push_back(std::move(entry));
    return anchoredMappings[mapping->getAnchor()] = entries;
  }

  Entry readEntry(yaml::KeyValueNode &pair, bool topLevel) {
    Entry entry{scalar(pair.getKey()).value_or(""), "", lineOf(pair.getKey())};
    if (entry.key.empty()) {
      fail(entry.line, "expected a key");
      return entry;
    }
    auto *list = llvm::dyn_cast_if_present<yaml::SequenceNode>(pair.getValue());
    if (list && topLevel && entry.key == "devices") {
      for (yaml::Node &item : *list) {
        entry.devices.push_back(readMapping(&item, /*topLevel=*/false));
        if (!problem.empty())
          break;
      }
      entry.value = std::to_string(entry.devices.size());
    } else if (std::optional<std::string> value = scalar(pair.getValue())) {
      entry.value = *value;
    } else {
      fail(entry.line, "'" + entry.key + "' takes one value");
    }
    return entry;
  }

  /// Keys may come in any order, so they apply from the most general to the most particular.
  void build(llvm::ArrayRef<Entry> entries) {
    if (const Entry *base = findEntry(entries, "base"))
      setBase(*base);
    target.name = llvm::sys::path::stem(fileName);
    const Entry *devices = findEntry(entries, "devices");
    if (devices)
      target.devices.resize(parseCount(*devices, 1, maxDevices), target.devices.front());
    for (const Entry &entry : entries)
      if (entry.key != "base" && entry.key != "devices")
        setTargetKey(entry);
    if (devices)
      for (auto [overrides, device] : llvm::zip(devices->devices, target.devices))
        for (const Entry &entry : overrides)
          if (!setKey(keysOf(device), entry))
            failOnUnknownKey(entry, "device key", namesOf(keysOf(device)));
    checkWhole(entries);
  }

  void setBase(const Entry &entry) {
    if (const Target *base = findBuiltIn(entry.value))
      target = *base;
    else
      fail(entry.line, "'base' takes one of " + listBuiltIns() + ", not '" + entry.value + "'");
  }

  int64_t parseCount(const Entry &entry, int64_t low, int64_t high) {
    int64_t count = low;
    TargetKey key{entry.key, &count, static_cast<double>(low), static_cast<double>(high)};
    check(entry, key.parse(entry.value));
    return count;
  }

  void setTargetKey(const Entry &entry) {
    if (entry.key == "name") {
      target.name = entry.value;
    } else if (entry.key == "io_device") {
      if (!saysNone(entry.value))
        target.ioDevice = parseCount(entry, 0, maxDevices - 1);
    } else if (setKey(keysOf(target.devices.front()), entry)) {
      for (Device &device : llvm::drop_begin(target.devices))
        setKey(keysOf(device), entry);
    } else if (!setKey(keysOf(target), entry)) {
      std::vector<llvm::StringRef> known = {"base", "name", "devices", "io_device"};
      llvm::append_range(known, namesOf(keysOf(target.devices.front())));
      llvm::append_range(known, namesOf(keysOf(target)));
      failOnUnknownKey(entry, "key", known);
    }
  }

  /// Returns whether `entry` is one of `keys`.
  bool setKey(llvm::ArrayRef<TargetKey> keys, const Entry &entry) {
    const TargetKey *key = llvm::find_if(keys, [&](auto &key) { return key.name == entry.key; });
    if (key != keys.end())
      check(entry, key->parse(entry.value));
    return key != keys.end();
  }

  static llvm::SmallVector<llvm::StringRef> namesOf(llvm::ArrayRef<TargetKey> keys) {
    return llvm::map_to_vector(keys, [](const TargetKey &key) { return key.name; });
  }

  void failOnUnknownKey(const Entry &entry, llvm::StringRef kind,
                        llvm::ArrayRef<llvm::StringRef> known) {
    std::string hint = suggest(entry.key, known);
    fail(entry.line, "unknown " + kind + " '" + entry.key + "'" +
                         (hint.empty() ? "; the keys are " + llvm::join(known, ", ") : hint));
  }

  /// The message of a rule that spans several keys starts with the key to blame, in quotes.
  void checkWhole(llvm::ArrayRef<Entry> entries) {
    if (llvm::Error error = verifyTarget(target)) {
      std::string message = llvm::toString(std::move(error));
      const Entry *entry = findEntry(entries, llvm::StringRef(message).substr(1).split('\'').first);
      fail(entry ? entry->line : 1, message);
    }
  }

  llvm::StringRef text;
  llvm::StringRef fileName;
  llvm::SourceMgr sources;
  Target target;
  llvm::StringMap<std::string> anchoredValues;
  llvm::StringMap<std::vector<Entry>> anchoredMappings;
  std::string problem;
};

} // namespace

llvm::Expected<Target> parseTarget(llvm::StringRef text, llvm::StringRef fileName) {
  if (const Target *target = findBuiltIn(text))
    return *target;
  if (text.size() > maxFileBytes)
    return makeError("{0}: a target file has at most {1}", fileName, printBytes(maxFileBytes));
  return TargetReader(withoutByteOrderMark(text), fileName).read();
}

llvm::Expected<Target> loadTarget(llvm::StringRef nameOrPath) {
  if (const Target *target = findBuiltIn(nameOrPath))
    return *target;
  auto file = llvm::MemoryBuffer::getFile(nameOrPath);
  if (!file)
    return makeError("target '{0}' is neither built in ({1}) nor a file: {2}", nameOrPath,
                     listBuiltIns(), file.getError().message());
  return parseTarget((*file)->getBuffer(), nameOrPath);
}

} // namespace accel
