"""Works out which alignment files make up which pools, and what is known of each pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from seqsure.errors import DataError, UsageError
from seqsure.formats.detect import sample_names
from seqsure.formats.sample_sheet import read_sample_sheet
from seqsure.genome.header import Header
from seqsure.pool.study import Pool
from seqsure.words import counted, listed

Value = TypeVar("Value")
Barcodes = Literal["auto", "use", "ignore"]

MOST_FILES = 500  # each is open throughout, and systems commonly allow a process 1,024


@dataclass(frozen=True, kw_only=True)
class PoolFiles:
    """By default each file is a pool, named after the file."""

    alignments: Sequence[Path]
    reference: Path
    samples: Path | None = None  # a sample sheet
    names: Sequence[str] = ()  # the pool of each file
    sizes: Sequence[int] = ()  # one for all pools, or one for each; a sheet's sizes come first
    ploidy: int = 2
    barcodes: Barcodes = "auto"  # `auto` uses them where one file has several SM values
    regions: Path | None = None
    exclude: Path | None = None


def one_for_each(values: Sequence[Value], count: int, parameter: str) -> list[Value | None]:
    """A value for each of `count` pools, from none, one or that many."""
    if len(values) not in (0, 1, count):
        flag = "--" + parameter.replace("_", "-")
        message = f"{flag} has {len(values)} values for {counted(count, 'pool')}; give one, or one for each"
        raise UsageError(message, parameter=parameter)
    return [values[number % len(values)] if values else None for number in range(count)]


def form_pools(given: PoolFiles, headers: Sequence[Header], notes: list[str]) -> dict[Pool, list[int]]:
    """Each pool, with the numbers of its files."""
    paths = given.alignments
    for number, header in enumerate(headers):
        _check_file(paths, number, header, headers[0])
    people = [sorted({group.sample for group in header.read_groups} - {""}) for header in headers]
    if given.names and (given.samples or len(given.names) != len(paths)):
        message = f"--pool-names needs a name for each of the {counted(len(paths), 'file')}, and no --samples"
        raise UsageError(message, parameter="pool_names")
    rows = read_sample_sheet(given.samples).for_files(paths, people) if given.samples else []
    files: dict[str, list[int]] = {}
    for number, name in enumerate([row.name for row in rows] or given.names or sample_names(paths)):
        files.setdefault(name, []).append(number)

    pools = {}
    for (name, own), size in zip(
        files.items(), one_for_each(given.sizes, len(files), "pool_size"), strict=True
    ):
        size = (rows and rows[own[0]].size) or size
        ploidy = (rows and rows[own[0]].ploidy) or given.ploidy
        barcodes = _barcodes(name, size, [people[number] for number in own], given.barcodes, notes)
        libraries = {(group.sample, group.library) for number in own for group in headers[number].read_groups}
        pools[Pool(name, size, ploidy, barcodes, max(len(libraries), 1))] = own
    return pools


def _check_file(paths: Sequence[Path], number: int, header: Header, first: Header) -> None:
    path = paths[number]
    if any(path.samefile(earlier) for earlier in paths[:number]):
        raise UsageError(f"{path} is given twice; name each file once", parameter="alignments")
    ours, theirs = header.contigs, first.contigs
    if ours != theirs and [theirs.find(name) for name in ours.names] != list(range(len(theirs))):
        message = (
            f"lists other contigs than {paths[0]}, or lists them in another order; align all to one FASTA"
        )
        raise DataError(message, path=path)


def _barcodes(
    pool: str, size: int | None, people: list[list[str]], choice: Barcodes, notes: list[str]
) -> tuple[str, ...]:
    everyone = tuple(sorted({name for names in people for name in names}))
    if choice == "ignore" or (choice == "auto" and max(map(len, people)) < 2):
        return ()
    if everyone and size in (None, len(everyone)):
        return everyone
    found = f"{counted(len(everyone), 'individual')} ({listed(everyone, 3) or 'no SM in a read group'})"
    if choice == "use":
        wanted = f"its size is {size}" if size else "barcodes need them"
        raise UsageError(f"{pool} names {found}, but {wanted}; use --barcodes ignore", parameter="barcodes")
    notes.append(f"{pool} names {found} but has size {size}, so its barcodes were not used.")
    return ()
