#!/usr/bin/env python3
"""Score `predict` from a measured H100 record to the H200, and how often its ranges hold the true time."""

import argparse
import copy
import json
import sys
from collections import defaultdict
from pathlib import Path

from accuracy import HERE, SHORTEST_US, read_rows
from forecasts import Json, Score, emulate, predict, summarize

ANCHORED_TARGET = 0.04
RANGE_TARGET = 0.8
ANCHORED = "measured H100 to H200"

Truth = dict[str, dict[str, float]]  # microseconds a launch, by card and kernel


def with_measured_times(record: Json, microseconds: dict[str, float]) -> Json:
    """The record that a run on the card would give: the emulator's counts, and the card's times."""
    measured = copy.deepcopy(record) | {"origin": "measured", "emulation": None}
    for kernel in measured["kernels"]:
        for group in kernel["groups"]:
            group["first_seconds"] = group["later_seconds"]["mean"] = 1e-6 * microseconds[kernel["name"]]
    return measured


def score(warpgauge: str, record: Json, card: str, truth: Truth) -> list[Score]:
    return [
        Score(kernel["name"], kernel, 1e-6 * truth[card][kernel["name"]])
        for kernel in predict(warpgauge, record, card)
        if truth["h100-sxm"].get(kernel["name"], 0) >= SHORTEST_US
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpgauge", help="the executable")
    parser.add_argument("cache", type=Path, help="a folder that keeps the emulated records between runs")
    parser.add_argument("--programs", type=Path, help="a folder of more programs, with their times in measured.csv")
    parser.add_argument("--records", type=Path, help="a folder of those programs' records from an H100, as NAME.json")
    parser.add_argument("--each", action="store_true", help="list every kernel")
    arguments = parser.parse_args()

    own: Truth = {}
    for card in ("h100-sxm", "h200"):
        rows = read_rows(HERE / "measured" / card / "kernels.csv")
        own[card] = {row["kernel"]: float(row["microseconds"]) for row in rows}
    programs = [
        ("held out" if source.stem.startswith("held_out") else "development", source, own)
        for source in sorted((HERE / "kernels").glob("*.cu"))
    ]
    if arguments.programs:
        rows = read_rows(arguments.programs / "measured.csv")
        columns = {"h100-sxm": "h100_us", "h200": "h200_us"}
        more = {card: {row["kernel"]: float(row[column]) for row in rows} for card, column in columns.items()}
        programs += [("programs", arguments.programs / f"{name}.cu", more) for name in {row["program"] for row in rows}]

    scores: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for group, source, truth in programs:
        record = emulate(arguments.warpgauge, source, arguments.cache / f"{source.stem}.json", [])
        for card in truth:
            scores[group, f"emulated, for {card}"] += score(arguments.warpgauge, record, card, truth)
        if group != "programs":
            measured = with_measured_times(record, truth["h100-sxm"])
        elif arguments.records:
            measured = json.loads((arguments.records / f"{source.stem}.json").read_text())
        else:
            continue
        scores[group, ANCHORED] += score(arguments.warpgauge, measured, "h200", truth)

    passed = True
    for (group, way), found in scores.items():
        error, held = summarize(f"{group}, {way}", found, arguments.each)
        passed &= held >= RANGE_TARGET and (way != ANCHORED or error <= ANCHORED_TARGET)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
