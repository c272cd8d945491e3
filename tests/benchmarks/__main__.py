"""Runs every speed benchmark, or those whose `module.function` name holds one of the words given."""

import importlib
import sys
from pathlib import Path

from tests.benchmarks.harness import Row

print(Row.HEADER)
for path in sorted(Path(__file__).parent.glob("speed_*.py")):
    for name, bench in vars(importlib.import_module(f"tests.benchmarks.{path.stem}")).items():
        if name.startswith("bench_") and any(word in f"{path.stem}.{name}" for word in sys.argv[1:] or [""]):
            for row in bench():
                print(row, flush=True)
