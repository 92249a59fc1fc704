// Chooses between receiving a halo and computing it twice.
#ifndef ACCEL_LIB_PARTITION_HALOS_H
#define ACCEL_LIB_PARTITION_HALOS_H

#include "Costs.h"

namespace accel::partition {

/// Sets `recomputesHalo` in the plan's splits.
void chooseHalos(const Network &network, const Estimator &costs, PartitionPlan &plan);

} // namespace accel::partition

#endif // ACCEL_LIB_PARTITION_HALOS_H
