"""Callsets against truth, by the paper's rule and by GA4GH's (Krusche et al. 2019)."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Literal

import numpy as np

from seqsure.arrays import Bools, Bytes, Floats, Ints
from seqsure.replicates.callsets import ABSENT, VARIANT_TYPES, Callsets

Rule = Literal["genotype", "category"]
RULES: tuple[Rule, ...] = ("genotype", "category")
FILTERS = ("pass", "all")
WHOLE = "all"  # the stratum of every scored site

# The bits of an outcome, from which the counts under either rule and either filter follow.
_CALLED, _TRUE, _SAME_CATEGORY, _SAME_GENOTYPE, _PASSED, _RECORDED, _INDEL = (1 << bit for bit in range(7))
_OUTCOMES = np.arange(2 * _INDEL)
_CURVE_POINTS = 200
_CURVE_SAMPLE = 50_000  # of calls, whose scores place the thresholds
_TAIL = 0.025  # on either side of an interval


def outcomes(calls: Callsets, truth: Callsets) -> Bytes:
    """(callsets, sites). `truth` is one callset at the same sites; its failed records are no variants."""
    bits = {
        _TRUE: truth.is_variant & truth.passed,
        _INDEL: calls.is_indel,
        _SAME_CATEGORY: calls.state == truth.state,
        _SAME_GENOTYPE: (calls.low_allele == truth.low_allele) & (calls.high_allele == truth.high_allele),
        _PASSED: calls.passed,
        _RECORDED: calls.state != ABSENT,
    }
    outcome = calls.is_variant.astype(np.uint8)
    for bit, holds in bits.items():
        outcome |= holds.view(np.uint8) * np.uint8(bit)
    return outcome


def verdicts(rule: Rule, filter: str) -> dict[str, Bools]:
    """Whether each outcome is a tp, fp, fn or tn. Under `genotype` a wrong call at a variant is fp and fn."""
    called = (_OUTCOMES & _CALLED > 0) & ((_OUTCOMES & _PASSED > 0) | (filter == "all"))
    true = _OUTCOMES & _TRUE > 0
    right = called & true & (_OUTCOMES & (_SAME_GENOTYPE if rule == "genotype" else _SAME_CATEGORY) > 0)
    return {
        "tp": right,
        "fp": called & ~right,
        "fn": true & ~(right if rule == "genotype" else called),
        "tn": ~called & ~true & (_OUTCOMES & _RECORDED > 0),
    }


def score_rows(
    names: Sequence[str], outcome: Bytes, strata: Mapping[str, Bools | slice], rules: Sequence[Rule]
) -> Iterator[dict[str, Any]]:
    for name, of_callset in zip(names, outcome, strict=True):
        tallies = {stratum: _tally(of_callset[sites]) for stratum, sites in strata.items()}
        for rule, (kind, of_type), filter in product(rules, _types(), FILTERS):
            for stratum, tally in tallies.items():
                labels = {"callset": name, "rule": rule, "type": kind, "filter": filter, "stratum": stratum}
                yield labels | _scores(tally * of_type, rule, filter)


def unfiltered_scores(outcome: Bytes, rule: Rule, unseen: int) -> dict[str, Any]:
    """The scores of one callset at some sites, beyond which it misses `unseen` true variants."""
    return _scores(_tally(outcome) + unseen * (_OUTCOMES == _TRUE), rule, "all")


def _scores(tally: Ints, rule: Rule, filter: str) -> dict[str, Any]:
    counts = {key: int(tally @ holds) for key, holds in verdicts(rule, filter).items()}
    tp, fp, fn, tn = counts.values()
    return {
        **counts,
        "precision": share(tp, tp + fp),
        "recall": share(tp, tp + fn),
        "f1": share(2 * tp, 2 * tp + fp + fn),
        "accuracy": share(tp + tn, tp + fp + fn + tn),
    }


def share(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def exact_interval(right: Ints, wrong: Ints) -> tuple[Floats, Floats]:
    """Clopper and Pearson's 95% limits of right / (right + wrong)."""
    from scipy.special import betaincinv

    low = np.where(right > 0, betaincinv(np.maximum(right, 1), wrong + 1, _TAIL), 0)
    high = np.where(wrong > 0, betaincinv(right + 1, np.maximum(wrong, 1), 1 - _TAIL), 1)
    return np.where(right + wrong, low, np.nan), np.where(right + wrong, high, np.nan)


def curve_rows(outcome: Bytes, score: Floats, rule: Rule) -> Iterator[dict[str, Any]]:
    """One callset's counts if it kept only the calls with at least each score, whatever their filter.

    A call with no score is kept at the lowest threshold only.
    """
    score = np.nan_to_num(score)
    sample = slice(None, None, len(score) // _CURVE_SAMPLE + 1)
    seen = score[sample][outcome[sample] & _CALLED > 0]
    steps = np.linspace(0, 1, _CURVE_POINTS) ** 3  # closest among the low scores, where the errors are
    thresholds = np.unique(np.append(np.quantile(seen, steps, method="lower") if len(seen) else [], 0))
    place = np.searchsorted(thresholds.astype(np.float32), score, side="right") - 1
    tallies = np.bincount(place * len(_OUTCOMES) + outcome, minlength=len(thresholds) * len(_OUTCOMES))
    kept = np.cumsum(tallies.reshape(len(thresholds), -1)[::-1], axis=0)[::-1]
    holds = verdicts(rule, "all")
    for kind, of_type in _types():
        for threshold, tally in zip(thresholds, kept, strict=True):
            tp, fp = (int(tally @ (holds[key] & of_type)) for key in ("tp", "fp"))
            fn = int(
                tally @ (holds["fn"] & of_type) + (kept[0] - tally) @ ((_OUTCOMES & _TRUE > 0) & of_type)
            )
            if tp + fp:
                counts = {"type": kind, "threshold": threshold, "tp": tp, "fp": fp, "fn": fn}
                yield {**counts, "precision": share(tp, tp + fp), "recall": share(tp, tp + fn)}


def _types() -> Iterator[tuple[str, Bools]]:
    return zip(VARIANT_TYPES, (_OUTCOMES & _INDEL == 0, _OUTCOMES & _INDEL > 0), strict=True)


def _tally(outcome: Bytes) -> Ints:
    return np.bincount(outcome, minlength=len(_OUTCOMES))
