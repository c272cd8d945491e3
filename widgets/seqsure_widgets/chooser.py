"""Picks files on the machine that runs the notebook. Uploading would lose any file over 10 MB."""

import os
from collections.abc import Callable
from pathlib import Path

import ipywidgets

from seqsure_widgets.markup import render

_MOST_ENTRIES = 2000
_INDEXES = (".bai", ".crai", ".csi", ".tbi", ".fai", ".gzi")


def short_path(path: Path) -> str:
    """Relative to the notebook's folder, if it lies inside it."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (unlike `resolve`, this keeps a link's own name)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


class Chooser:
    """A folder's listing: clicking a folder opens it, and clicking a file calls `choose`."""

    def __init__(self, choose: Callable[[Path], None], folders_too: bool) -> None:
        self._choose, self._folders_too = choose, folders_too
        self._where = ipywidgets.HTML()
        self.listing = ipywidgets.Select(rows=8, layout={"width": "auto"})
        self.listing.observe(lambda change: self._clicked(change.new), "value")
        self.widget = ipywidgets.VBox([self._where, self.listing])
        self._filling = False
        self.folder = Path.cwd()

    def open(self, folder: Path) -> None:
        try:
            found = [path for path in folder.iterdir() if path.name[0] != "." and path.suffix not in _INDEXES]
        except OSError as error:
            self._where.value = render("line", "problem", f"{folder}: {error.strerror}")
            return
        folders = {path for path in found if os.path.isdir(path)}  # noqa: PTH112 (this one never raises)
        found.sort(key=lambda path: (path not in folders, path.name.lower()))
        entries = [(path.name + "/" * (path in folders), path) for path in found[:_MOST_ENTRIES]]
        cut = f" (the first {_MOST_ENTRIES:,}; type the name of any other)" * (len(found) > _MOST_ENTRIES)
        self.folder, self._filling = folder, True
        self._where.value = render("line", "quiet", f"{folder}{cut}")
        self.listing.options = [("../ (up one folder)", folder.parent), *entries]
        self.listing.value, self._filling = None, False

    def _clicked(self, path: Path | None) -> None:
        if path is None or self._filling:
            return
        if path.is_dir() and not (self._folders_too and (path / "summary.json").exists()):
            self.open(path)
        else:
            self._choose(path)
            self.listing.value = None
