#include "accel/Support/BackEndProfile.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/YAMLTraits.h"

#include <cmath>

using accel::BackEndProfile;

namespace accel {

template <typename Enum>
struct NamedCases {
  static void enumeration(llvm::yaml::IO &io, Enum &value) {
    for (auto [index, name] : llvm::enumerate(accel::enumNames<Enum>))
      io.enumCase(value, name, static_cast<Enum>(index));
  }
};

} // namespace accel

template <>
struct llvm::yaml::ScalarEnumerationTraits<accel::StandardDialect>
    : accel::NamedCases<accel::StandardDialect> {};
template <>
struct llvm::yaml::ScalarEnumerationTraits<accel::EqualGroups>
    : accel::NamedCases<accel::EqualGroups> {};

template <>
struct llvm::yaml::MappingTraits<accel::Charges> {
  static void mapping(IO &io, accel::Charges &prices) {
    for (auto [name, price] : llvm::zip_equal(accel::enumNames<accel::Charge>, prices.amounts))
      io.mapOptional(name, price);
  }

  static std::string validate(IO &, accel::Charges &prices) {
    for (auto [name, price] : llvm::zip_equal(accel::enumNames<accel::Charge>, prices.amounts))
      if (!std::isfinite(price) || price < 0)
        return llvm::formatv("the price of '{0}' must be 0 or more", name);
    return {};
  }
};

template <>
struct llvm::yaml::MappingTraits<BackEndProfile> {
  /// Calls `visit` with each number's key, and the least and the most that it may be.
  static void forEachNumber(BackEndProfile &profile, auto visit) {
    visit("most_pieces", profile.mostPieces, 1, 4096);
    visit("most_filters_last", profile.mostFiltersLast, 1, 1 << 30);
    visit("alignment", profile.alignment, 1, 4096);
    visit("input_step", profile.inputStep, 1, 4096);
    visit("output_step", profile.outputStep, 1, 4096);
    visit("outputs_per_pass", profile.outputsPerPass, 1, 4096);
    visit("fast_memory", profile.fastMemory, 0, 1 << 30);
    visit("streamed_share", profile.streamedShare, 0, 1);
    visit("overlap", profile.overlap, 0, 1);
  }

  static void mapping(IO &io, BackEndProfile &profile) {
    io.mapRequired("dialect", profile.dialect);
    io.mapOptional("filters_last", profile.filtersLast);
    io.mapOptional("equal_groups", profile.equalGroups);
    io.mapOptional("folds_strides", profile.foldsStrides);
    io.mapOptional("sums_by_conv", profile.sumsByConv);
    io.mapOptional("slices_misalign", profile.slicesMisalign);
    io.mapOptional("activation_writes_concat", profile.activationWritesConcat);
    forEachNumber(profile,
                  [&](const char *key, auto &number, int, int) { io.mapOptional(key, number); });
    io.mapRequired("prices", profile.prices);
  }

  static std::string validate(IO &, BackEndProfile &profile) {
    std::string problem;
    forEachNumber(profile, [&](const char *key, auto number, int least, int most) {
      if (!(number >= least && number <= most))
        problem = llvm::formatv("'{0}' must be from {1} to {2}", key, least, most);
    });
    if (profile.dialect == accel::StandardDialect::Tosa &&
        (profile.filtersLast || profile.equalGroups != accel::EqualGroups::Pieces))
      problem = "'filters_last' and 'equal_groups' are for the dialect linalg";
    return problem;
  }
};

namespace accel {

static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> builtIns[] = {
#include "BuiltInProfiles.inc"
};

double BackEndProfile::costOf(const Charges &step) const {
  std::array<double, 3> resources{};
  for (auto [index, amount, price] : llvm::enumerate(step.amounts, prices.amounts)) {
    auto charge = static_cast<Charge>(index);
    resources[(charge >= Charge::Read) + (charge >= Charge::SlowRead)] += amount * price;
  }
  return overlap * *llvm::max_element(resources) + (1 - overlap) * llvm::sum_of(resources, 0.0);
}

llvm::Expected<BackEndProfile> parseProfile(llvm::StringRef text, llvm::StringRef name) {
  std::string problem;
  auto note = [](const llvm::SMDiagnostic &diagnostic, void *context) {
    if (auto &first = *static_cast<std::string *>(context); first.empty())
      first = llvm::formatv("{0}: {1}, at '{2}'{3}", diagnostic.getLineNo(),
                            diagnostic.getMessage(), diagnostic.getLineContents().trim(),
                            likelySlipInYaml(diagnostic.getLineContents()));
  };
  std::string utf8 = withoutByteOrderMark(text);
  llvm::yaml::Input input(utf8, nullptr, note, &problem);
  BackEndProfile profile;
  input >> profile;
  if (!problem.empty())
    return makeError("{0}:{1}", name, problem);
  if (llvm::none_of(profile.prices.amounts, [](double price) { return price > 0; }))
    return makeError("{0}: a profile needs 'prices', and not all of them 0", name);
  return profile;
}

llvm::Expected<BackEndProfile> loadProfile(llvm::StringRef nameOrPath) {
  for (auto [name, text] : builtIns)
    if (name == nameOrPath)
      return parseProfile(text, name);
  auto file = llvm::MemoryBuffer::getFile(nameOrPath);
  if (!file)
    return makeError("profile '{0}' is neither built in ({1}) nor a file: {2}", nameOrPath,
                     llvm::join(builtInProfiles(), ", "), file.getError().message());
  return parseProfile((*file)->getBuffer(), nameOrPath);
}

std::string printProfile(BackEndProfile profile) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::yaml::Output output(stream);
  output << profile;
  return text;
}

llvm::SmallVector<llvm::StringRef> builtInProfiles() {
  return llvm::to_vector_of<llvm::StringRef>(llvm::make_first_range(builtIns));
}

} // namespace accel
