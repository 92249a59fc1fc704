// What work is expected to cost. Layouts, partitions and stages are all chosen by this one model.
#ifndef ACCEL_TARGET_COSTMODEL_H
#define ACCEL_TARGET_COSTMODEL_H

#include "accel/Support/ElementType.h"
#include "accel/Support/Target.h"

namespace accel {

/// The part of the model that layouts need, in any one unit. A layout costs the sum of its work,
/// and the cheapest one that is found wins. No cost may be negative.
class LayoutCostModel {
public:
  virtual ~LayoutCostModel() = default;

  /// `tiles` weight tiles of a conv, each over `pixels` rows of `type`.
  virtual double convCost(int64_t tiles, int64_t pixels, ElementType type) const = 0;
  /// `tiles` shift matrices, each over `pixels` rows of `type`.
  virtual double shiftCost(int64_t tiles, int64_t pixels, ElementType type) const = 0;
  /// What `steps` lane-by-lane steps on one row of `type` add to the matrix unit's time.
  virtual double vectorCost(int64_t steps, ElementType type) const = 0;
  /// `bytes` to or from DRAM.
  virtual double memoryCost(int64_t bytes) const = 0;
};

/// The whole model, in the cycles of a target. Override any part of it.
class TargetCostModel : public LayoutCostModel {
public:
  explicit TargetCostModel(Target target) : target(std::move(target)) {}

  double convCost(int64_t tiles, int64_t pixels, ElementType type) const override;
  double shiftCost(int64_t tiles, int64_t pixels, ElementType type) const override;
  double vectorCost(int64_t steps, ElementType type) const override;
  double memoryCost(int64_t bytes) const override;
  /// The vector unit's own time, of which `vectorCost` is the exposed part.
  virtual double vectorTime(int64_t steps, ElementType type) const;
  virtual double drainTime(int64_t rows) const;
  virtual double linkTime(const Link &link, int64_t bytes) const;
  /// How much of `time` shows, if it runs beside a busier unit and both work in `parts` parts.
  virtual double exposed(double time, double parts) const { return time / parts; }

private:
  Target target;
};

} // namespace accel

#endif // ACCEL_TARGET_COSTMODEL_H
