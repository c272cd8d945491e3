import gzip
import os

import pysam
import pytest

from seqsure.errors import DataError
from seqsure.formats.bgzf import write_bgzf
from seqsure.formats.fasta import Reference
from seqsure.genome.contigs import Contigs

TEXT = b">chr1 first\nACgt\nRNac\n>chrM\nTT\n"


@pytest.mark.parametrize("form", ["plain", "crlf", "gzip", "bgzf", "stale index"])
def test_any_form_gives_the_same_bases_and_leaves_the_folder_alone(tmp_path, form):
    path = tmp_path / "genome.dat"
    if form == "stale index":
        path.write_bytes(b">old\nAAAAAA\n")
        pysam.faidx(str(path))
        os.utime(f"{path}.fai", (0, 0))
    path.write_bytes({"crlf": TEXT.replace(b"\n", b"\r\n"), "gzip": gzip.compress(TEXT)}.get(form, TEXT))
    if form == "bgzf":
        write_bgzf(path, [TEXT])
    before = sorted(tmp_path.iterdir())
    with Reference(path) as reference:
        assert (reference.fetch("1", 1, 7).tobytes(), reference.fetch("MT", 0, 9).tobytes()) == (
            b"CGTRNA",
            b"TT",
        )
    assert sorted(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    ("name", "length", "message"), [("1", 9, "1 has 8 bases, but 9 in"), ("2L", 8, "none of the")]
)
def test_the_wrong_reference_is_refused(tmp_path, name, length, message):
    (tmp_path / "x.fa").write_bytes(TEXT)
    with Reference(tmp_path / "x.fa") as reference, pytest.raises(DataError, match=message):
        reference.check(Contigs((name,), (length,)), tmp_path / "x.bam")
