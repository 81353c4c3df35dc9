#!/usr/bin/env python3
"""Time `predict` on the whole catalogue, for a record and for one with its launch groups repeated up to 2,000."""

import argparse
import itertools
import json
import resource
import sys
import tempfile
import time
from pathlib import Path

from forecasts import call

TARGET_SECONDS = 2
GROUPS = 2000  # the most that a run keeps


def timed(warpgauge: str, title: str, path: Path) -> float:
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    call([warpgauge, "predict", str(path)])
    seconds, used = time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    print(f"{title}, {path.stat().st_size / 1e6:.2f} MB: {seconds:.2f} s, {used:.2f} s of CPU")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpgauge", help="the executable")
    parser.add_argument("record", type=Path, help="a record with counts")
    arguments = parser.parse_args()
    record = json.loads(arguments.record.read_text())
    kernels = zip(range(GROUPS), itertools.cycle(record["kernels"]))
    record["kernels"] = [kernel | {"name": f"k{i}", "groups": kernel["groups"][:1]} for i, kernel in kernels]
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "large.json")
        large.write_text(json.dumps(record, separators=(",", ":")))
        times = [
            timed(arguments.warpgauge, "as it is", arguments.record),
            timed(arguments.warpgauge, f"{GROUPS} kernels", large),
        ]
    return 0 if max(times) < TARGET_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
