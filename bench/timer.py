#!/usr/bin/env python3
"""How quick and how right warpgauge::measure is on a GPU, against CUPTI's times. Exits 1 if a target is missed."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

LONG_SECONDS = 50e-6  # kernels from this length on must reach the precision in the time allowed
PRECISION = 0.005
MAX_SPENT_SECONDS = 0.1
MAX_ERROR_SECONDS = 0.5e-6  # against CUPTI, or the fraction below if that is more
MAX_ERROR = 0.02
GAP_SECONDS = 1e-6


def output_of(*command: str | Path) -> list[str]:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a build or installed tree; nvcc must be on the path")
    tree = parser.parse_args().tree.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        program, source = Path(folder, "timer"), Path(__file__).with_suffix(".cu")
        linking = [f"-L{tree}/lib", "-lwarpgauge", f"-Xlinker=-rpath={tree}/lib"]
        output_of("nvcc", "-O2", "-arch=native", source, "-o", program, *linking)
        table = output_of(tree / "bin/warpgauge", "run", "--no-counts", "--csv", "-", program, "--", "--plain")
        traced = {row["kernel"]: float(row["later_mean_seconds"]) for row in csv.DictReader(table)}
        lines = output_of(program)
    print(f"{'kernel':14}{'measure':>12}{'interval':>10}{'spent':>10}{'CUPTI':>12}{'queued':>12}")
    missed = False
    for line in lines:
        name, *figures = line.split()
        seconds, margin, spent, queued = map(float, figures)
        # Tracing slows each block a little, so a kernel of very many blocks is held against its untraced time: that of
        # a queued launch, less the gap between two.
        reference = queued - GAP_SECONDS if name == "short_blocks" else traced[name]
        wrong = abs(seconds - reference) > max(MAX_ERROR_SECONDS, MAX_ERROR * reference)
        slow = seconds >= LONG_SECONDS and (margin > PRECISION * seconds or spent > MAX_SPENT_SECONDS)
        missed = missed or wrong or slow
        row = f"{name:14}{1e6 * seconds:9.2f} us{margin / seconds:10.2%}{spent:8.3f} s"
        print(f"{row}{1e6 * traced[name]:9.2f} us{1e6 * queued:9.2f} us" + ("  MISSED" if wrong or slow else ""))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
