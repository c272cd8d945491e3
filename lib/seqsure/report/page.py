"""`report.html`: the answer, the figure and the first rows of each table, in one self-contained page."""

import base64
import csv
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path

import jinja2

MOST_ROWS = 25
MOST_COLUMNS = 24


@dataclass(frozen=True)
class Preview:
    """The top left corner of a table."""

    columns: list[str]
    rows: list[list[str]]
    cut: bool


def preview(path: Path, most_rows: int = MOST_ROWS) -> Preview:
    with path.open(encoding="utf-8", newline="") as file:
        lines = dropwhile(lambda line: line.startswith("#"), file)
        columns, *rows = islice(csv.reader(lines, delimiter="\t"), most_rows + 2)
    cut = len(rows) > most_rows or len(columns) > MOST_COLUMNS
    return Preview(columns[:MOST_COLUMNS], [row[:MOST_COLUMNS] for row in rows[:most_rows]], cut)


def templates_in(*folders: Path) -> jinja2.Environment:
    """The report's templates and those in `folders`. Every value is escaped."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, Path(__file__).parent / "templates"]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )


def write_page(
    path: Path, question: str, summary: Mapping[str, object], figure: Path, files: Mapping[Path, str]
) -> None:
    """`files` says what each output holds."""
    template = templates_in().get_template("report.html")
    page = template.render(
        most_rows=MOST_ROWS,
        question=question,
        summary=summary,
        figure=base64.b64encode(figure.read_bytes()).decode(),
        tables=[(file.name, about, preview(file)) for file, about in files.items() if file.suffix == ".tsv"],
        others=[(file.name, about) for file, about in files.items() if file.suffix != ".tsv"],
    )
    path.write_text(page, encoding="utf-8", errors="replace")
