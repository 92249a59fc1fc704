// Chooses how each grouped conv is written: as one dense conv, as pieces, or as one grouped op.
#ifndef ACCEL_LIB_TRANSFORMS_BACKEND_CUTCONVS_H
#define ACCEL_LIB_TRANSFORMS_BACKEND_CUTCONVS_H

#include "../Explain.h"
#include "Workload.h"

namespace accel::backend {

/// Gives each conv its cheapest form. Unless `assumeFinite`, a float conv's groups are not merged,
/// since an Inf in one would become NaN in another. Returns whether every conv has such a form.
bool chooseForms(Workload &workload, const BackEndProfile &profile, bool assumeFinite);

/// Rewrites the convs, after which the workload is stale.
void applyForms(const Workload &workload, const layout::Decisions &decisions);

} // namespace accel::backend

#endif // ACCEL_LIB_TRANSFORMS_BACKEND_CUTCONVS_H
