"""Rewrites the files that are made from code; with `examples`, test-data/ too."""

import contextlib
import importlib
import io
import pkgutil
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import seqsure.simulate
from seqsure.toolkit.galaxy import macros_xml
from seqsure.toolkit.manual import reference_page
from seqsure.toolkit.summary import write_summary
from seqsure_tools._catalogue import find_tool, tools_by_family

ROOT = Path(__file__).parent.parent


def generated_files() -> dict[Path, str]:
    tools = [tool for family in tools_by_family().values() for tool in family]
    return {
        ROOT / "galaxy_wrappers/parameters.xml": macros_xml(tools),
        ROOT / "docs/tools.md": reference_page(tools),
    }


def write_examples(folder: Path) -> None:
    for module in pkgutil.iter_modules(seqsure.simulate.__path__):
        if module.name.endswith("_examples"):
            importlib.import_module(f"seqsure.simulate.{module.name}").write_examples(folder)
    _write_shard_examples(folder.absolute())


def _write_shard_examples(folder: Path) -> None:
    """A shard of the example pilot, and the results of both, with nothing in them that differs by machine."""
    with tempfile.TemporaryDirectory() as work, contextlib.chdir(work):
        shutil.copy(folder / "pilot.bam", work)
        find_tool("split-genome").execute(["pilot.bam", "--shards=2", "--no-report", "--out=."])
        shutil.copy("shard-0001.bed", folder / "pilot-shard-1.bed")
        for number in (1, 2):
            words = ["pilot.bam", f"--shard=shard-{number:04}.bed", "--no-report"]
            results = find_tool("coverage-histogram").execute(words)
            summary = results.summary | {"versions": {"seqsure": seqsure.__version__}}
            write_summary(results.folder / "summary.json", summary)
            with tarfile.open(folder / f"pilot-shard-{number}.tar", "w") as archive:
                for path in sorted(results.folder.iterdir()):
                    member = tarfile.TarInfo(path.name)
                    member.size = path.stat().st_size
                    archive.addfile(member, io.BytesIO(path.read_bytes()))


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
    if sys.argv[1:] == ["examples"]:
        write_examples(ROOT / "test-data")
