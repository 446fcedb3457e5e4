"""A run's figures, as results.json keeps them."""

import os
import platform
import re
from datetime import date
from pathlib import Path

import psutil
from msgspec import Struct, json

from benchmarks.timing import Cost
from kgbot.workers.pool import all_cores

CLI, PYTHON, HTTP, PEER = "CLI", "Python", "HTTP", "peer"


class Figure(Struct, omit_defaults=True):
    """`spacy` is the CPU seconds that spaCy's NER needs for the same text, at this run's rate."""

    case: str
    way: str
    cost: Cost
    amount: float = 0
    unit: str = ""
    spacy: float = 0
    triples: int = 0
    disk: float = 0

    @property
    def rate(self) -> float:
        return self.amount / self.cost.cpu

    @property
    def times_spacy(self) -> float:
        return self.spacy / self.cost.cpu


class Section(Struct):
    conditions: str
    figures: list[Figure]

    def find(self, case: str, way: str) -> Figure:
        return next(f for f in self.figures if (f.case, f.way) == (case, way))


def conditions(scale: float) -> str:
    """The machine, and how busy it is before a run."""
    details = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    named = re.search(r"model name\s*: (.*)", details)
    parts = [
        f"{date.today()}: {named[1] if named else platform.machine()}",
        f"{all_cores()} of {os.cpu_count()} cores",
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        platform.system(),
        f"Python {platform.python_version()}",
        f"load average {os.getloadavg()[0]:.1f} at the start",
    ]
    return ", ".join(parts + [f"inputs cut to {scale:.0%}"] * (scale != 1))


def load(path: Path) -> dict[str, Section]:
    return json.decode(path.read_bytes(), type=dict[str, Section]) if path.exists() else {}


def save(sections: dict[str, Section], path: Path) -> None:
    path.write_bytes(json.format(json.encode(sections), indent=0) + b"\n")
