#!/usr/bin/env python3
"""The emulator's speed, in millions of warp instructions per CPU second.

The folder holds CUDA programs and a measured.csv with the columns program, launches and warp_instructions: what a GPU
executed in one launch of each kernel. The time is that of the emulator's threads, with every count being taken, and
leaves out nvcc and the program's host code.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

TARGET_MILLIONS = 100


def instructions_by_program(folder: Path) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    with (folder / "measured.csv").open(newline="") as table:
        for row in csv.DictReader(table):
            totals[row["program"]] += float(row["launches"]) * float(row["warp_instructions"])
    return totals


def emulator_seconds(warpgauge: Path, source: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        record = Path(scratch) / "record.json"
        command = [str(warpgauge), "run", str(source), "--emulate", "--json", str(record)]
        environment = {**os.environ, "XDG_DATA_HOME": scratch}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{source} failed:\n{done.stdout}{done.stderr}")
        return float(json.loads(record.read_text())["emulation"]["cpu_seconds"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--warpgauge", type=Path, default=Path(__file__).parents[1] / "build/bin/warpgauge")
    arguments = parser.parse_args()

    rates = []
    print(f"{'program':20}{'millions':>10}{'CPU seconds':>13}{'millions a second':>19}")
    for program, instructions in instructions_by_program(arguments.folder).items():
        seconds = emulator_seconds(arguments.warpgauge, arguments.folder / f"{program}.cu")
        rates.append(instructions / seconds / 1e6)
        print(f"{program:20}{instructions / 1e6:10.1f}{seconds:13.3f}{rates[-1]:19.0f}", flush=True)
    mean = statistics.geometric_mean(rates)
    print(f"geometric mean: {mean:.0f} million warp instructions per CPU second; the target is {TARGET_MILLIONS}")
    return 0 if mean >= TARGET_MILLIONS else 1


if __name__ == "__main__":
    sys.exit(main())
