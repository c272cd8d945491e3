"""A finished run's folder, read back."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seqsure.toolkit.output import SUMMARY

if TYPE_CHECKING:
    import pandas as pd

FIGURE = "figure.png"
REPORT = "report.html"
ANSWER = "answer.tsv"

# Columns of names, which stay text even when they read "01" or "NA".
_NAME_COLUMNS = ("sample", "pool", "group", "callset", "chrom", "ref", "alt")


class Results:
    """`results.answer`, `results.summary`, and each table as a DataFrame: `results["plan"]`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.summary: dict[str, Any] = json.loads((folder / SUMMARY).read_bytes())
        self.answer: str = self.summary["answer"]
        self.notes: list[str] = self.summary["notes"]
        files = [name for name in self.summary["files"] if name.endswith(".tsv") and name != ANSWER]
        self.tables = [name.removesuffix(".tsv") for name in files]

    def __getitem__(self, table: str) -> "pd.DataFrame":
        return self.read(table)

    def read(self, table: str, rows: int | None = None) -> "pd.DataFrame":
        """A table, or its first `rows` rows."""
        import pandas as pd

        if table not in self.tables:
            raise KeyError(f"no table {table!r}; there are {', '.join(self.tables)}")
        path = self.folder / f"{table}.tsv"
        with path.open("rb") as file:
            comments = next(index for index, line in enumerate(file) if not line.startswith(b"#"))
        as_text = dict.fromkeys(_NAME_COLUMNS, str)
        return pd.read_csv(path, sep="\t", skiprows=comments, nrows=rows, converters=as_text)

    def __repr__(self) -> str:
        return f"<{self.answer} Tables: {', '.join(self.tables)}>"
