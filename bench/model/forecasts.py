"""What the scripts that score `warpgauge predict` share."""

import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass
class Score:
    """A predicted time of one launch, beside the true one."""

    name: str
    predicted: Json
    true_seconds: float

    def seconds(self, key: str = "seconds") -> float:
        return float(self.predicted["time"][key] / self.predicted["launches"])

    def error(self) -> float:
        return self.seconds() / self.true_seconds - 1

    def in_range(self) -> bool:
        return self.seconds("low_seconds") <= self.true_seconds <= self.seconds("high_seconds")


def call(command: list[str]) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout


def emulate(warpgauge: str, source: Path, path: Path, options: list[str]) -> Json:
    """The record at `path`, which is made first if it is not there."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        call([warpgauge, "run", str(source), "--emulate", "--json", str(path), *options])
    return dict(json.loads(path.read_text()))


def predict(warpgauge: str, record: Json, card: str) -> list[Json]:
    """The forecasts of the record's kernels, in its order."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(record, file)
        file.flush()
        forecast = json.loads(call([warpgauge, "predict", file.name, "--gpu", card, "--json", "-"]))
    return list(forecast["cards"][0]["kernels"])


def summarize(title: str, scores: list[Score], each: bool) -> tuple[float, float]:
    """Prints and returns the mean error, and the share of true times that are in range."""
    for score in scores if each else []:
        times = f"{1e6 * score.seconds():10.1f} us, true {1e6 * score.true_seconds:10.1f}"
        print(f"  {score.name:52}{times} {score.error():+7.1%} {'' if score.in_range() else 'out of range'}")
    errors = [abs(score.error()) for score in scores]
    mean, held = statistics.mean(errors), statistics.mean(score.in_range() for score in scores)
    print(
        f"{title:44}{len(scores):4} kernels, mean error {mean:5.1%}, median {statistics.median(errors):5.1%}, "
        f"worst {max(errors):4.0%}, in range {held:4.0%}"
    )
    return mean, held
