#!/usr/bin/env python3
"""Score `predict` against published figures for the V100, A100, A40 and L40, with published/kernels.cu."""

import argparse
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from accuracy import HERE, read_rows
from forecasts import Json, Score, emulate, predict, summarize

TARGET = 0.2
CARDS = {"V100": "v100-pcie", "A100 80": "a100-sxm-80", "A100 40": "a100-sxm-40", "A40": "a40", "L40": "l40"}

# As in kernels.cu.
STREAM_ELEMENTS = 32 << 20
VALUES_A_BLOCK = 128 * 256

STREAMS = {"stream_init": 1, "stream_read": 1, "stream_triad": 4, "stream_5pt": 2}
LARGEST_CHASE_SECTORS = 1 << 22  # more than any of these cards' L2
LAUNCH_GAP_SECONDS = 1e-6  # the model's, between queued kernels: the small kernels were timed in a loop


@dataclass
class Case:
    card: str
    kernel: str
    size: int
    setting: int
    true_seconds: float

    def launch(self) -> tuple[str, int, int]:
        return self.kernel, self.size, self.setting


def case_of(row: dict[str, str], card: str) -> Case:
    kernel = row["kernel"].removesuffix("_f64").removesuffix("_f32")
    config = dict(pair.split("=") for pair in row["config"].split(";"))
    value = float(row["value"])
    if kernel in STREAMS:
        shared_kib = 96 if config["blocks_per_sm"] == "1" else 64 if card.startswith("a100") else 40
        seconds = STREAMS[kernel] * 8 * STREAM_ELEMENTS / (1e9 * value)
        return Case(card, kernel, int(config["block"]), 1024 * shared_kib, seconds)
    if kernel == "pointer_chase":
        sectors = min(32 * int(config["nearest_to_KiB"]), LARGEST_CHASE_SECTORS)
        loads = max(sectors, 1 << 18)
        return Case(card, kernel, sectors, loads, loads * value / (1e6 * float(row["clock_mhz"])))
    size = int(row["size"].split()[0])
    if kernel == "small_scale":
        return Case(card, kernel, size, int(config["block"]), 16 * size / (1e9 * value) - LAUNCH_GAP_SECONDS)
    steps = int(config["its"])
    return Case(card, kernel, size, steps, size * VALUES_A_BLOCK * (2 + 2 * steps) / (1e9 * value))


def is_launch_of(case: Case, kernel: Json, group: Json) -> bool:
    name, shape = kernel["name"], group["shape"]
    if case.kernel in STREAMS:
        return (name, shape["block"]["x"], shape["dynamic_shared_bytes"]) == case.launch()
    if case.kernel == "roofline_fma":
        return (name, shape["grid"]["x"]) == (f"roofline_fma<{case.setting}>", case.size)
    blocks = case.size // case.setting + 1 if case.kernel == "small_scale" else 1
    return (name, shape["grid"]["x"]) == (case.kernel, blocks)


def record_of(warpgauge: str, cache: Path, case: Case, cases: list[Case]) -> Json:
    """A record of this launch alone. The chases have one shape and cannot be sampled, so each gets its own run."""
    if case.kernel == "pointer_chase":
        name, options, launches = f"chase-{case.size}", [], [case.launch()]
    else:
        name, options = "sampled", ["--sample"]
        launches = sorted({other.launch() for other in cases if other.kernel != "pointer_chase"})
    words = [str(word) for launch in launches for word in launch]
    record = emulate(warpgauge, HERE / "published/kernels.cu", cache / f"{name}.json", [*options, "--", *words])
    record["kernels"] = [
        kernel | {"groups": [group]}
        for kernel in record["kernels"]
        for group in kernel["groups"]
        if is_launch_of(case, kernel, group)
    ]
    return record


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpgauge", help="the executable")
    parser.add_argument("data", type=Path, help="the folder that holds other-gpus.csv")
    parser.add_argument("cache", type=Path, help="a folder that keeps the emulated records between runs")
    parser.add_argument("--each", action="store_true", help="list every figure")
    arguments = parser.parse_args()
    rows = read_rows(arguments.data / "other-gpus.csv")
    cases = [case_of(row, card) for row in rows for name, card in CARDS.items() if row["gpu"].startswith(name)]

    groups: dict[str, list[Score]] = defaultdict(list)
    for case in cases:
        (predicted,) = predict(
            arguments.warpgauge, record_of(arguments.warpgauge, arguments.cache, case, cases), case.card
        )
        score = Score(f"{case.card} {case.kernel} {case.size} {case.setting}", predicted, case.true_seconds)
        for group in (case.card.split("-")[0], case.kernel, "together"):
            groups[group].append(score)
    for group in sorted(groups.keys() - {"together"}):
        summarize(group, groups[group], False)
    error, _ = summarize("together", groups["together"], arguments.each)
    return 0 if error <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
