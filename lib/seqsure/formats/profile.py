"""`profile.json`: the biases of a protocol, and all that `pool-frequency` would learn from the same reads."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seqsure.errors import DataError
from seqsure.pool.factors import Factors

if TYPE_CHECKING:
    from seqsure.pool.calibration import Calibration

_FORMAT, VERSION = "seqsure pool profile", 1
ALTERED = (AttributeError, IndexError, KeyError, TypeError, ValueError)
_LARGEST = 64 << 20


@dataclass(frozen=True)
class Profile:
    path: Path
    factors: Factors
    conditions: Any  # the pools, files and settings for which the calibration holds
    _calibration: Any

    def calibration(self, pools: int) -> "Calibration":
        try:
            return parse_calibration(self._calibration, pools)
        except ALTERED as error:
            raise _altered(self.path, error) from None


def as_json(value: Any) -> str:
    """Of dataclasses and arrays too."""
    return json.dumps(value, default=lambda own: own.tolist() if hasattr(own, "tolist") else vars(own))


def parse_calibration(stored: Any, pools: int) -> "Calibration":
    """Raises one of `ALTERED` if `stored` is not what `as_json` made of a calibration."""
    from seqsure.pool import calibration, duplicates, error_rates, indels, observations

    def array(values: Any, *shape: int) -> Any:
        numbers = np.array(values, float).reshape(shape)
        if not (np.isfinite(numbers) & (numbers >= 0)).all():
            raise ValueError("a negative or missing number")
        return numbers if shape else float(numbers)

    def of_pool(stored: Any) -> calibration.PoolCalibration:
        crowding, templates = stored["redundancy"]["crowding"], stored["redundancy"]["templates"]
        redundancy = duplicates.Redundancy(
            array(crowding, duplicates.DEPTH_BINS, duplicates.COPY_BINS),
            templates and array(templates),
            bool(stored["redundancy"]["templates_assumed"]),
        )
        return calibration.PoolCalibration(
            array(stored["quality_errors"], observations.QUALITIES), redundancy
        )

    return calibration.Calibration(
        error_rates.ErrorModel(
            array(stored["errors"]["rates"], pools, 4, 4), array(stored["errors"]["shape"])
        ),
        array(stored["indel_rates"], indels.REPEAT_CLASSES),
        array(stored["threshold"]),
        stored["depth_limit"] and array(stored["depth_limit"]),
        array(stored["share_cv"]),
        array(stored["positions"]),
        tuple(of_pool(stored["pools"][pool]) for pool in range(pools if stored["pools"] else 0)),
    )


def write_profile(path: Path, factors: Factors, conditions: Any, calibration: "Calibration") -> None:
    parts = {
        "format": _FORMAT,
        "version": VERSION,
        "factors": factors,
        "conditions": conditions,
        "calibration": calibration,
    }
    lines = (f'  "{name}": {as_json(part)}' for name, part in parts.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def read_profile(path: Path) -> Profile:
    try:
        stored = json.loads(path.read_bytes()) if path.stat().st_size < _LARGEST else None
    except (ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != _FORMAT:
        raise DataError("is not a whole profile.json; give the one that pool-bias wrote", path=path)
    if stored.get("version") != VERSION:
        message = f"is a profile of version {stored.get('version')}, not {VERSION}; run this pool-bias again"
        raise DataError(message, path=path)
    try:
        return Profile(
            path, Factors(**stored["factors"]), stored.get("conditions"), stored.get("calibration")
        )
    except ALTERED as error:
        raise _altered(path, error) from None


def _altered(path: Path, error: Exception) -> DataError:
    return DataError(f"has been altered ({error}); make it again with pool-bias", path=path)
