"""Try random graphs on random targets, and write a shrunk case for each fault."""

import argparse
import collections
import sys
from contextlib import closing
from pathlib import Path

from .case import Case, Fault
from .generate import build, random_recipe
from .shrink import shrink
from .worker import Worker


def keep(seed: int, fault: Fault, worker: Worker, folder: Path, trials: int) -> None:
    def fails(case: Case) -> bool:
        found = worker.find_fault(case)
        return found is not None and found.kind == fault.kind

    case = shrink(random_recipe(seed), fails, trials)
    case.save(folder)
    (folder / "fault.txt").write_text((worker.find_fault(case) or fault).details + "\n")


def replay(folders: list[Path], worker: Worker) -> bool:
    faults = [worker.find_fault(Case.load(folder)) for folder in folders]
    for folder, fault in zip(folders, faults, strict=True):
        print(f"{folder}: {fault.details if fault else 'no fault'}")
    return any(faults)


def search(args: argparse.Namespace, worker: Worker) -> bool:
    kinds = collections.Counter[str]()
    for done, seed in enumerate(range(args.first, args.first + args.count), 1):
        if fault := worker.find_fault(build(random_recipe(seed))[0]):
            print(f"seed {seed}: {fault.details}", flush=True)
            kinds[fault.kind] += 1
            if kinds[fault.kind] <= args.keep:
                keep(seed, fault, worker, args.folder / str(seed), args.trials)
        if done % 100 == 0 or done == args.count:
            print(f"{done} graphs, {kinds.total()} faults", flush=True)
    return bool(kinds)


def main() -> int:
    parser = argparse.ArgumentParser(prog="random_graphs", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="how many seeds to try")
    parser.add_argument(
        "--trials", type=int, default=300, help="the most compilations spent on shrinking a case"
    )
    parser.add_argument("--keep", type=int, default=3, help="the most cases written for one kind of fault")
    parser.add_argument("-o", dest="folder", type=Path, default=Path("build/faults"), help="where cases go")
    parser.add_argument("--replay", type=Path, nargs="+", metavar="FOLDER", help="try written cases instead")
    args = parser.parse_args()
    with closing(Worker()) as worker:
        return int(replay(args.replay, worker) if args.replay else search(args, worker))


sys.exit(main())
