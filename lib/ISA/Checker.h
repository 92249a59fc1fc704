// What the parts of the verifier share.
#ifndef ACCEL_LIB_ISA_CHECKER_H
#define ACCEL_LIB_ISA_CHECKER_H

#include "accel/ISA/Program.h"

#include "llvm/Support/FormatVariadic.h"

namespace accel::isa {

/// Keeps the first rule that was broken. Untrusted counts are multiplied as doubles, which cannot
/// overflow and are exact below every limit.
class Checker {
public:
  explicit Checker(const Program &program) : program(program), target(program.target) {}

  /// Returns whether this rule and all those before it hold.
  template <typename... Arguments>
  [[gnu::always_inline]] bool require(bool condition, const char *format,
                                      const Arguments &...arguments) {
    if (!condition)
      fail(format, arguments...);
    return ok();
  }
  bool ok() const { return problem.empty(); }

  bool inRange(llvm::StringRef name, int64_t value, int64_t low, int64_t high) {
    return require(value >= low && value <= high, "{0} must be from {1} to {2}, not {3}", name, low,
                   high, value);
  }
  bool isIndex(llvm::StringRef name, int64_t index, size_t count) {
    return require(index >= 0 && static_cast<size_t>(index) < count,
                   "there is no {0} {1}: there are {2}", name, index, count);
  }
  /// An address or a stride.
  bool aligned(llvm::StringRef name, int64_t bytes) {
    return inRange(name, bytes, -maxOffset, maxOffset) &&
           require((bytes & (target.lanes - 1)) == 0,
                   "{0} must be a multiple of the {1} lanes, not {2}", name, target.lanes, bytes);
  }
  /// A zero point or a pad value, which an element of `type` must be able to hold.
  bool holds(llvm::StringRef name, double value, ElementType type);
  bool window(const Window &window, int64_t height, int64_t width, ElementType type);
  /// Counts `count` steps on one lane or element each, toward the limit for a whole run.
  bool addWork(double count);
  /// Counts the search for the constants that an access meets, which may be all of them.
  bool addDramAccess() { return addWork(256 * static_cast<double>(program.constants.size())); }

  static constexpr int64_t maxOffset = int64_t{1} << 40;
  static constexpr int64_t maxCount = int64_t{1} << 28;

  const Program &program;
  const Target &target;
  std::string problem;
  /// What counts toward the limits of a whole program. Its host programs add to each.
  double work = 0;
  double hostBytes = 0;
  int64_t dramBytes = 0;
  /// The work of one run of each host program.
  std::vector<double> hostProgramWork;

private:
  template <typename... Arguments>
  [[gnu::cold, gnu::noinline]] void fail(const char *format, const Arguments &...arguments) {
    if (ok())
      problem = llvm::formatv(format, arguments...).str();
  }
};

inline double elementCount(llvm::ArrayRef<int64_t> shape) { return llvm::product_of(shape, 1.0); }

void checkInstruction(Checker &checker, const Operation &operation, int64_t core);
/// The program's tensors must have been checked.
void checkHostStep(Checker &checker, const HostStep &step);
void checkDramRange(Checker &checker, int64_t device, int64_t address, double bytes);

} // namespace accel::isa

#endif // ACCEL_LIB_ISA_CHECKER_H
