"""Works out from a sample sheet, or from two lists of pools, what is to be compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from seqsure.analyses.pool_files import one_for_each
from seqsure.arrays import Floats, Ints
from seqsure.errors import DataError, UsageError
from seqsure.formats.allele_depths import AlleleDepthFile
from seqsure.formats.detect import sample_names
from seqsure.formats.sample_sheet import read_sample_sheet
from seqsure.formats.sheets import Entry, looks_numeric
from seqsure.pool.contrast import Contrast
from seqsure.words import counted, listed

MOST_COLUMNS = 50  # of covariates and groups; each site's work grows with their square
_BASELINE = re.compile(
    r"controls?|ctrl|ctl|healthy|unaffected|untreated|wt|wild.?type|ref(erence)?|base(line)?|ancest(or|ral)|low|0"
)
_TRAITS = ("trait", "phenotype")


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Groups come from `cases` and `controls`, or else from the sheet: its groups, trait or generations."""

    samples: Path | None = None
    cases: Sequence[str] = ()  # pools, or groups of the sheet
    controls: Sequence[str] = ()
    trait: str | None = None  # a column of the sheet
    covariates: Sequence[str] = ()  # by default all the sheet's other columns; or "none"
    names: Sequence[str] = ()  # for the file's pools, in order
    sizes: Sequence[int] = ()  # one for all pools, or one for each; a sheet's sizes come first
    ploidy: int = 2


@dataclass(frozen=True)
class _Member:
    column: int
    name: str
    chromosomes: int | None
    group: str = ""
    replicate: str = ""
    generation: float | None = None
    entry: Entry | None = None
    others: dict[str, str] = field(default_factory=dict)


def form_contrast(file: AlleleDepthFile, given: Comparison, notes: list[str]) -> tuple[Contrast, Ints]:
    """The contrast, and the file's column for each of its pools."""
    everyone = _members(file, given, notes)
    trait = _trait(everyone, given)
    if trait:
        members, groups = [member for member in everyone if member.others[trait]], list[str]()
    else:
        members, groups = _grouped(everyone, given)
    members = _latest(members)
    if unused := [member.name for member in everyone if member.column not in {m.column for m in members}]:
        notes.append(f"{listed(unused)} took no part in the comparison.")
    group = np.array([groups.index(member.group) for member in members] if groups else range(len(members)))
    tested = _numbers(members, trait)[None] if trait else np.eye(len(groups))[1:, group]
    if trait and (len(members) < 3 or not np.ptp(tested)):
        raise DataError(f"{trait} needs 3 or more pools, whose values differ", path=given.samples)
    block = _blocks(members, tested)
    covariates = _covariates(
        members, given, trait, np.vstack([np.eye(block.max() + 1)[:, block], tested]), notes
    )
    columns = np.vstack([*covariates.values(), tested])
    if len(columns) > MOST_COLUMNS:
        message = (
            f"groups and covariates have {len(columns)} levels, and the limit is {MOST_COLUMNS}; merge some"
        )
        raise DataError(message, path=given.samples)
    contrast = Contrast(
        pools=tuple(member.name for member in members),
        chromosomes=_chromosomes(members, notes),
        ploidy=given.ploidy,
        groups=tuple(groups),
        group=group,
        trait=trait,
        covariates=tuple(covariates),
        columns=columns - columns.mean(axis=1, keepdims=True),
        block=block,
        generations=_generations(members) if len(groups) == 2 else None,
    )
    return contrast, np.array([member.column for member in members])


def _members(file: AlleleDepthFile, given: Comparison, notes: list[str]) -> list[_Member]:
    count = len(file.pools)
    if given.names and len(set(given.names)) != count:
        message = f"--pool-names needs a different name for each of the {count} pools in {file.path}"
        raise UsageError(message, parameter="pool_names")
    names, sizes = given.names or file.pools, one_for_each(given.sizes, count, "pool_size")
    members = [
        _Member(column, name, size * given.ploidy if size else stated)
        for column, (name, size, stated) in enumerate(zip(names, sizes, file.chromosomes, strict=True))
    ]
    if not given.samples:
        return members
    sheet = read_sample_sheet(given.samples)
    if file.has_names or given.names or {pool.name for pool in sheet.pools} == set(names):
        rows = sheet.for_names(names, str(file.path))
    elif len(rows := list(sheet.pools)) == count:
        notes.append(f"{file.path.name} does not name its pools, so they were taken in the sheet's order.")
    else:
        message = (
            f"has {counted(len(rows), 'pool')}, but {file.path} has {count}; list each, in that file's order"
        )
        raise DataError(message, path=sheet.path)
    return [
        _Member(
            member.column,
            row.name,
            row.size * (row.ploidy or given.ploidy) if row.size else member.chromosomes,
            row.group,
            row.replicate,
            row.generation,
            row.entry,
            {name: row.entry.values[name] for name in sheet.other_columns},
        )
        for member, row in zip(members, rows, strict=True)
    ]


def _column(members: list[_Member], name: str, parameter: str) -> str:
    column = re.sub(r"[\s_-]+", "_", name.strip().lower())
    if column not in members[0].others:
        known = listed(list(members[0].others)) or "none"
        message = (
            f"--{parameter} names {name!r}, which is not among the sample sheet's extra columns ({known})"
        )
        raise UsageError(message, parameter=parameter)
    return column


def _trait(members: list[_Member], given: Comparison) -> str | None:
    if given.trait and (given.cases or given.controls):
        raise UsageError("give either --trait, or --cases and --controls", parameter="trait")
    if given.trait:
        return _column(members, given.trait, "trait")
    if given.cases or given.controls or len({member.group for member in members} - {""}) > 1:
        return None
    return next((name for name in _TRAITS if name in members[0].others), None)


def _grouped(members: list[_Member], given: Comparison) -> tuple[list[_Member], list[str]]:
    """The pools that have a group, and the groups with the baseline first."""
    if given.cases or given.controls:
        cases, controls = _named(members, given.cases, "cases"), _named(members, given.controls, "controls")
        if both := [members[column].name for column in sorted(cases & controls)]:
            raise UsageError(f"{listed(both)} cannot be among both --cases and --controls", parameter="cases")
        everyone = set(range(len(members)))
        cases, controls = cases or everyone - controls, controls or everyone - cases
        members = [
            replace(m, group="cases" if m.column in cases else "controls" * (m.column in controls))
            for m in members
        ]
    elif len({member.group for member in members} - {""}) < 2:
        times = sorted({member.generation for member in members if member.generation is not None})
        if len(times) > 1:
            names = {time: f"generation {time:g}" for time in (times[0], times[-1])}
            members = [replace(m, group=names[m.generation]) for m in members if m.generation in names]
        elif len(members) == 2 and not given.samples:
            members = [replace(member, group=member.name) for member in members]
    members = [member for member in members if member.group]
    listing = sorted(members, key=lambda m: (m.generation or 0, m.entry.row.line if m.entry else m.column))
    groups = list(dict.fromkeys(member.group for member in listing))
    if len(groups) < 2:
        message = (
            "two groups of pools are needed: give --cases and --controls, or --samples with a group column"
        )
        raise UsageError(message, parameter="cases")
    return members, sorted(groups, key=lambda group: not _BASELINE.fullmatch(group.lower()))


def _named(members: list[_Member], names: Sequence[str], parameter: str) -> set[int]:
    columns = set()
    for name in names:
        stem = sample_names([Path(name)])[0].casefold()
        found = (
            [m for m in members if m.name == name]
            or [m for m in members if m.group.casefold() == name.casefold()]
            or [m for m in members if sample_names([Path(m.name)])[0].casefold() == stem]
        )
        if not found:
            known = listed([member.name for member in members], 8)
            raise UsageError(f"--{parameter} names {name!r}, but the pools are {known}", parameter=parameter)
        columns |= {member.column for member in found}
    return columns


def _latest(members: list[_Member]) -> list[_Member]:
    """A line that was sampled at several times is one replicate and not several, so its last pool stands."""
    last: dict[tuple[str, str], float] = {}
    for member in members:
        line = (member.group, member.replicate)
        last[line] = max(last.get(line, -np.inf), member.generation or 0)
    return [m for m in members if not m.replicate or (m.generation or 0) == last[m.group, m.replicate]]


def _blocks(members: list[_Member], tested: Floats) -> Ints:
    """The replicates, if every one of them has pools on different sides of the comparison."""
    _, block = np.unique([member.replicate for member in members], return_inverse=True)
    crossing = all(np.ptp(tested[:, block == number], axis=1).any() for number in range(block.max() + 1))
    return block if crossing else np.zeros(len(members), np.int64)


def _numbers(members: list[_Member], column: str) -> Floats:
    return np.array([member.entry.number(column) for member in members if member.entry], float)


def _covariates(
    members: list[_Member], given: Comparison, trait: str | None, design: Floats, notes: list[str]
) -> dict[str, Floats]:
    """Columns x pools for each. One that cannot be used is an error if it was asked for, or else a note."""
    if [name.lower() for name in given.covariates] == ["none"]:
        return {}
    asked = [_column(members, name, "covariates") for name in given.covariates]
    chosen = {}
    for name in asked or members[0].others:
        texts = [member.others[name].casefold() for member in members]
        if name == trait or len(set(texts)) == 1:
            continue
        if all(map(looks_numeric, texts)):
            values = _numbers(members, name)
            columns = (values - values.mean())[None] / (values.std() or 1)
        else:
            levels, level = np.unique(texts, return_inverse=True)
            columns = np.eye(len(levels))[1:, level]
        wider = np.vstack([design, columns])
        if lacking := [member.name for member, text in zip(members, texts, strict=True) if not text]:
            flaw = f"is empty for {listed(lacking, 3)}"
        elif len(wider) >= len(members):
            flaw = "would leave no pools to measure the noise with"
        elif np.linalg.matrix_rank(wider) < len(wider):
            flaw = "cannot be told apart from what is compared, or from another column"
        else:
            chosen[name], design = columns, wider
            continue
        if asked:
            raise DataError(f"{name} {flaw}; leave it out of --covariates", path=given.samples)
        notes.append(f"The sheet's column {name} is not used as a covariate: it {flaw}.")
    return chosen


def _chromosomes(members: list[_Member], notes: list[str]) -> Floats | None:
    known = [member.chromosomes for member in members if member.chromosomes]
    if known and (unknown := [member.name for member in members if not member.chromosomes]):
        notes.append(f"No size is given for {listed(unknown)}, so the median of the others stands in.")
    return np.array([member.chromosomes or np.median(known) for member in members], float) if known else None


def _generations(members: list[_Member]) -> Floats | None:
    """Since the earliest pool or, if all are of one generation, since generation 0."""
    if any(member.generation is None for member in members):
        return None
    times = np.array([member.generation for member in members], float)
    times -= times.min() if np.ptp(times) else 0
    return times if times.max() > 0 else None
