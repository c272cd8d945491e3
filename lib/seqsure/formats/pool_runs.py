"""`shard.json`: what a shard of `pool-frequency` found, for the join to sum."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from seqsure.errors import DataError
from seqsure.formats.profile import ALTERED, as_json, parse_calibration
from seqsure.pool.overview import FrequencyRun, Overview
from seqsure.pool.study import Pool, Settings


def write_run(path: Path, run: FrequencyRun) -> None:
    path.write_text(as_json(run) + "\n")


def read_run(path: Path) -> FrequencyRun:
    try:
        stored = json.loads(path.read_bytes())
        pools = [Pool(**{**pool, "barcodes": tuple(pool["barcodes"])}) for pool in stored["pools"]]
        sums: dict[str, Any] = {
            name: np.array(own) if isinstance(own, list) else own for name, own in stored["overview"].items()
        }
        return FrequencyRun(
            pools=pools,
            settings=Settings(**stored["settings"]),
            calibration=parse_calibration(stored["calibration"], len(pools)),
            from_profile=stored["from_profile"],
            overview=Overview(**sums),
            fates=np.array(stored["fates"]),
            notes=stored["notes"],
        )
    except (FileNotFoundError, *ALTERED):
        raise DataError("is missing or damaged; run that shard again", path=path) from None
