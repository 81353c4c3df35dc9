#!/usr/bin/env python3
"""Compare the model's times and savings with those measured for the programs in kernels/, or measure them."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SHORTEST_US = 10  # below this, the launch is most of a kernel's time
TIME_TARGET = 0.13
SAVING_TOLERANCE = 0.25


@dataclass
class Kernel:
    program: str
    name: str
    microseconds: float
    savings: dict[str, float]  # microseconds a launch, by finding


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def run(warpgauge: str, options: list[str]) -> Iterator[Kernel]:
    for source in sorted((HERE / "kernels").glob("*.cu")):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "record.json")
            command = [warpgauge, "run", str(source), "--json", str(path), *options]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                sys.exit(f"{source.name} failed:\n{result.stderr}")
            record = json.loads(path.read_text())
        for kernel in record["kernels"]:
            own = [finding for finding in record["findings"] if finding.get("kernel") == kernel["name"]]
            savings = {finding["id"]: 1e6 * finding["saves_seconds"] / kernel["launches"] for finding in own}
            yield Kernel(source.stem, kernel["name"], 1e6 * kernel["seconds"], savings)


def compare_times(kernels: list[Kernel], measured: dict[str, float]) -> float:
    """Returns the mean error of the held-out kernels."""
    errors: dict[str, list[float]] = {"development": [], "held out": []}
    for kernel in kernels:
        error = kernel.microseconds / measured[kernel.name] - 1
        print(f"{kernel.name:28}{kernel.microseconds:9.1f} us, measured {measured[kernel.name]:8.1f} {error:+6.0%}")
        if measured[kernel.name] >= SHORTEST_US:
            errors["held out" if kernel.program.startswith("held_out") else "development"].append(abs(error))
    for group, values in errors.items():
        mean, median = statistics.mean(values), statistics.median(values)
        print(f"{group}: {len(values)} kernels, mean error {mean:.1%}, median {median:.1%}, worst {max(values):.0%}")
    return statistics.mean(errors["held out"])


def compare_savings(kernels: list[Kernel], measured: dict[str, float]) -> None:
    savings = {kernel.name: kernel.savings for kernel in kernels}
    pairs = read_rows(HERE / "twins.csv")
    found = close = blamed_twins = 0
    for pair in pairs:
        predicted = savings[pair["kernel"]].get(pair["cause"], 0)
        difference = measured[pair["kernel"]] - measured[pair["twin"]]
        found += predicted > 0
        close += abs(predicted - difference) <= SAVING_TOLERANCE * difference
        blamed_twins += pair["cause"] in savings[pair["twin"]]
        print(f"{pair['kernel']:28}{pair['cause']:18} saves {predicted:8.1f} us, measured {difference:8.1f}")
    print(f"{len(pairs)} causes: {found} found, {close} within {SAVING_TOLERANCE:.0%}, {blamed_twins} on the twin too")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpgauge", help="the executable")
    parser.add_argument("--gpu", default="h100-sxm", help="a card that has a folder in measured/")
    parser.add_argument("--sample", action="store_true", help="emulate only representative blocks")
    parser.add_argument("--measure", action="store_true", help="print this machine's kernels.csv instead")
    arguments = parser.parse_args()
    if arguments.measure:
        print("kernel,microseconds")
        for kernel in run(arguments.warpgauge, ["--no-counts"]):
            print(f"{kernel.name},{kernel.microseconds:.2f}")
        return 0
    rows = read_rows(HERE / "measured" / arguments.gpu / "kernels.csv")
    measured = {row["kernel"]: float(row["microseconds"]) for row in rows}
    options = ["--emulate", "--gpu", arguments.gpu, *(["--sample"] if arguments.sample else [])]
    kernels = list(run(arguments.warpgauge, options))
    error = compare_times(kernels, measured)
    compare_savings(kernels, measured)
    return 0 if error <= TIME_TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
