#!/usr/bin/env python3
"""What tracing costs on a GPU: time a launch, memory and the size of the reports. Exits 1 if a target is missed."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MAX_ADDED_MICROSECONDS = 2.0
MAX_ADDED_MEGABYTES = 200.0
MAX_REPORT_MEGABYTES = 5.0


@dataclass
class Run:
    microseconds: float  # a launch
    megabytes: float  # the peak of the program, plus that of the tool that ran it


def peak_kilobytes(process: int) -> int:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)


def run(tool: list[str], program: list[str], folder: Path) -> Run:
    output = folder / "output"
    environment = {**os.environ, "XDG_DATA_HOME": str(folder)}
    tool_kilobytes = 0
    with output.open("w") as file:
        process = subprocess.Popen([*tool, *program], stdout=file, stderr=subprocess.STDOUT, env=environment)
        while process.poll() is None:
            tool_kilobytes = max(tool_kilobytes, peak_kilobytes(process.pid) if tool else 0)
            time.sleep(0.005)
    microseconds, kilobytes = output.read_text().split("launches: ")[1].split()[:2]
    return Run(float(microseconds), (int(kilobytes) + tool_kilobytes) * 1024 / 1e6)


def check(name: str, value: float, limit: float, unit: str) -> bool:
    print(f"{name:34}{value:8.2f} {unit}  (target {limit:g}){'' if value <= limit else '  MISSED'}")
    return value <= limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpgauge")
    parser.add_argument("--launches", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--nsys", help="Nsight Systems, to time beside it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        executable, record, page = folder / "launches", folder / "record.json", folder / "page.html"
        source = Path(__file__).with_name("launches.cu")
        subprocess.run(["nvcc", "-O2", "-arch=native", source, "-o", executable], check=True)
        program = [str(executable), str(arguments.launches)]
        short_program = [str(executable), str(min(arguments.launches, 1_000_000))]
        ours = [arguments.warpgauge, "run", "--json", str(record), "--html", str(page), "--"]
        peer = [arguments.nsys, "profile", "--trace=cuda", "--sample=none", "-f", "true", "-o", str(folder / "peer")]
        plain: list[Run] = []
        traced: list[Run] = []
        rival: list[Run] = []
        for _ in range(arguments.repeats):
            plain.append(run([], short_program, folder))
            traced.append(run(ours, program, folder))
            if arguments.nsys:
                rival.append(run(peer, short_program, folder))

        def added_microseconds(runs: list[Run]) -> float:
            return statistics.median(r.microseconds - p.microseconds for r, p in zip(runs, plain, strict=True))

        recorded = json.loads(record.read_text())["kernels"][0]["launches"]
        untraced = statistics.median(r.microseconds for r in plain)
        print(f"{recorded} launches recorded; untraced, each takes {untraced:.2f} µs")
        if rival:
            print(f"{'Nsight Systems adds, a launch':34}{added_microseconds(rival):8.2f} µs")
        added_megabytes = max(r.megabytes for r in traced) - min(r.megabytes for r in plain)
        results = [
            check("launches lost", abs(arguments.launches - recorded), 0, "  "),
            check("time added, a launch", added_microseconds(traced), MAX_ADDED_MICROSECONDS, "µs"),
            check("memory added", added_megabytes, MAX_ADDED_MEGABYTES, "MB"),
            check("record", record.stat().st_size / 1e6, MAX_REPORT_MEGABYTES, "MB"),
            check("page", page.stat().st_size / 1e6, MAX_REPORT_MEGABYTES, "MB"),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
