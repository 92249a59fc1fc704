"""Write a network of the zoo as MLIR, or print the floors."""

import argparse
from pathlib import Path

from . import CASES, FORMS, GRAPHS, MOBILE, floor, write


def graph(name: str) -> Path:
    return (GRAPHS | MOBILE | CASES).get(name, Path(name))


def print_floors(graphs: list[Path]) -> None:
    print(f"{'graph':24}{'MACs':>14}{'matrix':>12}{'vector':>12}{'DRAM':>12}{'floor':>12}")
    for path in graphs:
        w = floor.total(path)
        print(f"{path.stem:24}{w.macs:14,}{w.matrix:12,.0f}{w.vector:12,.0f}{w.dram:12,.0f}{w.floor:12,}")


parser = argparse.ArgumentParser(prog="zoo", description=__doc__)
commands = parser.add_subparsers(dest="command", required=True)
writer = commands.add_parser("write", help="write model.mlir, its inputs and its expected outputs")
writer.add_argument("graph", type=graph, help="a name in the zoo, or a .jsonl file")
writer.add_argument("--form", choices=FORMS, default="tosa-i8")
writer.add_argument("--seed", type=int, default=0)
writer.add_argument("-o", dest="folder", type=Path, required=True)
floors = commands.add_parser("floor", help="print multiply-adds, and the floor in cycles")
floors.add_argument("graphs", type=graph, nargs="*", default=list(GRAPHS.values()))
args = parser.parse_args()
if args.command == "write":
    write(args.graph, args.form, args.folder, args.seed)
else:
    print_floors(args.graphs)
