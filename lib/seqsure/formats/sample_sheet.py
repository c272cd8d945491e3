"""The sample sheet: a row for each pool, or for each of a pool's files."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from seqsure.errors import DataError
from seqsure.formats.detect import sample_names
from seqsure.formats.sheets import Entry, read_sheet
from seqsure.words import listed

_COLUMNS = ("pool", "size", "group", "file", "replicate", "generation")
_OWN_COLUMNS = (*_COLUMNS, "ploidy")
_SYNONYMS = {
    **dict.fromkeys(("sample", "name", "pool_name", "pool_id", "sample_name", "sample_id"), "pool"),
    **dict.fromkeys(("pool_size", "individuals", "n"), "size"),
    **dict.fromkeys(("bam", "path", "file_name", "filename"), "file"),
    "rep": "replicate",
    "gen": "generation",
}
_EMPTY = ("na", "n/a", "nan", "-", ".")


@dataclass(frozen=True)
class SheetPool:
    name: str
    size: int | None  # individuals
    ploidy: int | None
    group: str  # "" if not given; groups and replicates that differ only in case get one spelling
    replicate: str
    generation: float | None
    files: tuple[str, ...]
    entry: Entry  # its first row, which has any other columns


@dataclass(frozen=True)
class SampleSheet:
    path: Path
    pools: tuple[SheetPool, ...]

    @property
    def other_columns(self) -> list[str]:
        return [name for name in self.pools[0].entry.values if name not in _OWN_COLUMNS]

    def for_names(self, names: Sequence[str], source: str) -> list[SheetPool]:
        """The pool of each name that the data (`source`) has. Sheet and data must list the same pools."""
        return self._match(
            [[name, *sample_names([Path(name)])] for name in names], names, source, by_file=False
        )

    def for_files(self, paths: Sequence[Path], samples: Sequence[Sequence[str]]) -> list[SheetPool]:
        """The pool of each file: by the `file` column, or else by the file's name or its one sample's."""
        known_as = [
            [
                str(path),
                *("/".join(path.absolute().parts[-n:]) for n in (3, 2, 1)),
                name,
                *(own if len(own) == 1 else ()),
            ]
            for path, name, own in zip(paths, sample_names(paths), samples, strict=True)
        ]
        return self._match(known_as, [path.name for path in paths], "the files given", by_file=True)

    def _match(
        self, known_as: list[list[str]], shown: Sequence[str], source: str, by_file: bool
    ) -> list[SheetPool]:
        labels = [(label, pool) for pool in self.pools for label in (by_file and pool.files) or [pool.name]]
        spellings = [
            [label for label, _ in labels],
            *(
                ["/".join(PureWindowsPath(label).parts[-n:]).casefold() for label, _ in labels]
                for n in (3, 2, 1)
            ),
            [sample_names([Path(label)])[0].casefold() for label, _ in labels],
        ]
        lookups = [
            {text: row for row, text in enumerate(texts) if texts.count(text) == 1} for texts in spellings
        ]

        def find(names: list[str]) -> int | None:
            tries = (
                table.get(name.casefold() if loose else name)
                for name in names
                for loose, table in enumerate(lookups)
            )
            return next((row for row in tries if row is not None), None)

        rows = [find(names) for names in known_as]
        if not by_file:  # two columns of data cannot share a row
            rows = [row if rows.index(row) == number else None for number, row in enumerate(rows)]
        omitted = [name for name, row in zip(shown, rows, strict=True) if row is None]
        missing = [label for row, (label, _) in enumerate(labels) if row not in rows]
        complaints = [f"has no row for {listed(omitted)}"] * bool(omitted)
        complaints += [f"names {listed(missing)}, not found in {source}"] * bool(missing)
        if complaints:
            raise DataError(f"{', and '.join(complaints)}; make the two agree", path=self.path)
        return [labels[row][1] for row in rows if row is not None]


def read_sample_sheet(path: Path) -> SampleSheet:
    rows: dict[str, list[Entry]] = {}
    for entry in read_sheet(path, _COLUMNS, _SYNONYMS):
        values = {
            name: "" if name != "pool" and text.lower() in _EMPTY else text
            for name, text in entry.values.items()
        }
        if not values["pool"]:
            raise entry.row.error("the pool has no name; fill it in")
        rows.setdefault(values["pool"], []).append(Entry(entry.row, values))
    spellings: dict[tuple[str, str], str] = {}
    return SampleSheet(path, tuple(_pool(name, entries, spellings) for name, entries in rows.items()))


def read_members(path: Path, pools: Sequence[str]) -> dict[str, list[str]]:
    """The individuals of those `pools` that a table of pool and individual lists. It may list others too."""
    synonyms = {**_SYNONYMS, **dict.fromkeys(("sample", "sample_id", "name", "member", "id"), "individual")}
    members: dict[str, list[str]] = {}
    folded = {name.casefold(): name for name in pools}
    for entry in read_sheet(path, ("pool", "individual"), synonyms):
        pool, individual = entry.values["pool"], entry.values.get("individual")
        if not pool or not individual:
            raise entry.row.error("each row needs a pool and an individual, in columns of those names")
        own = members.setdefault(pool if pool in pools else folded.get(pool.casefold(), pool), [])
        if individual in own:
            raise entry.row.error(f"{individual} is listed twice in {pool}; remove one row")
        own.append(individual)
    if not members.keys() & {*pools}:
        message = f"lists none of the pools ({listed(pools)}) but {listed(list(members))}; make the two agree"
        raise DataError(message, path=path)
    return members


def _pool(name: str, entries: list[Entry], spellings: dict[tuple[str, str], str]) -> SheetPool:
    entry = Entry(entries[0].row, dict(_agreed(name, entries)))
    size, ploidy = entry.count("size"), entry.count("ploidy")
    if size == 0 or ploidy == 0:
        raise entry.row.error("a size or ploidy must be 1 or more; leave the cell empty if it is unknown")

    def label(column: str) -> str:
        text = " ".join(entry.values.get(column, "").split())
        text = re.sub(r"(?<=\d)\.0+$|\.$", "", unicodedata.normalize("NFKC", text))
        return spellings.setdefault((column, text.casefold()), text)

    files = tuple(row.values["file"] for row in entries if row.values.get("file"))
    return SheetPool(
        name, size, ploidy, label("group"), label("replicate"), entry.number("generation"), files, entry
    )


def _agreed(name: str, entries: list[Entry]) -> Mapping[str, str]:
    """One pool's rows may leave cells empty, but may differ only in their files."""
    values = dict(entries[0].values)
    for entry in entries[1:]:
        if not entry.values.get("file"):
            raise entry.row.error(f"{name} is listed twice; only a pool with several files has several rows")
        for column, text in entry.values.items():
            if column != "file" and text and values[column] and text.casefold() != values[column].casefold():
                raise entry.row.error(f"{name} has {column} {text!r} here but {values[column]!r} above")
            values[column] = values[column] or text
    return values
