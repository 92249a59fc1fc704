// The kernels for any host.
#define ACCEL_LEVEL portable
#include "Level.h"
