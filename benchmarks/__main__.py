"""Usage: python -m benchmarks CORPUS.parquet [NAME ...]"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy import accuracy
from benchmarks.agreement import agreement
from benchmarks.interfaces import interfaces
from benchmarks.kills import kills
from benchmarks.measure import Bench
from benchmarks.scale import million, tenfold, wide
from benchmarks.speed import predict, sweep, text, usual


def costs(bench: Bench) -> None:
    """Each selector's cost, in fits of LinearSVC."""
    print(bench.time("python", "-m", "benchmarks.selector_costs", bench.corpus).output)


_SPEED = [sweep, usual, text, predict, costs, interfaces]
BENCHMARKS = {run.__name__: run for run in [*_SPEED, agreement, accuracy, tenfold, million, wide, kills]}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        epilog="\n".join(f"{name}: {run.__doc__}" for name, run in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "corpus", type=Path, help="a Parquet file with `label`, `text` and optionally `title`"
    )
    parser.add_argument("names", nargs="*", help="which to run (default: the first six)")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"unknown: {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}")
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.corpus.absolute(), Path(scratch))
        bench.warm_up()
        for run in [BENCHMARKS[name] for name in arguments.names] or _SPEED:
            print(f"\n{run.__name__} on {arguments.corpus.name}")
            run(bench)


if __name__ == "__main__":
    main()
