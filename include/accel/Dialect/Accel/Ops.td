#ifndef ACCEL_OPS_TD
#define ACCEL_OPS_TD

include "accel/Dialect/Accel/ChannelOps.td"
include "accel/Dialect/Accel/ComputeOps.td"
include "accel/Dialect/Accel/PixelOps.td"
include "accel/Dialect/Accel/TransformerOps.td"

#endif // ACCEL_OPS_TD
