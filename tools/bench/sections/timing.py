"""The time from a model to its cycle count, against a cycle estimator."""

from ..ours import compiled
from ..page import Blocks, milliseconds, number, ratio, table
from ..peers.simulators import scale_sim_cpu_seconds
from ..process import run
from ..workspace import Workspace

NETWORK = "squeezenet1_1"  # The smallest with only the plain convs that SCALE-Sim models.


def measure(space: Workspace) -> Blocks:
    with compiled(space.zoo_model(NETWORK)) as program:
        ours = [program.compilation.cpu_seconds, run("accel-run", program.path, "--timing-only").cpu_seconds]
    peer = scale_sim_cpu_seconds(space, NETWORK)
    columns = [
        milliseconds("`accel-compile`"),
        milliseconds("`accel-run --timing-only`"),
        number("SCALE-Sim, s"),
        ratio("Speed-up of both together"),
    ]
    yield "estimator", table("Network", columns, {NETWORK: [*ours, peer, peer / sum(ours)]})
