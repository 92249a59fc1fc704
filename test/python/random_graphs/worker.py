"""Tries cases in another process, so that a crash or a hang is a fault like any other."""

import multiprocessing
import signal
import warnings
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from .case import Case, Fault, find_fault

CPU_SECONDS = 30


def find_fault_in_time(case: Case) -> Fault | None:
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # Its signal ends the process.
    warnings.simplefilter("ignore")  # The remarks on host ops.
    return find_fault(case)


class Worker:
    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"))

    def find_fault(self, case: Case) -> Fault | None:
        try:
            return self.pool.submit(find_fault_in_time, case).result()
        except BrokenProcessPool:
            self.start()
            return Fault("crash", f"the process crashed, or computed for more than {CPU_SECONDS} seconds")

    def close(self) -> None:
        self.pool.shutdown()
