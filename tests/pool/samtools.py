"""samtools mpileup's counts, read in the slow and obvious way."""

import gzip
import re
import subprocess


def pileup_counts(program, files, reference, *options):
    """{(contig, position): a list of (A, T, C, G, N, deletion) for each file}."""
    command = [program, "mpileup", "-B", "-d0", "-f", reference, *options, *files]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    counts = {}
    for line in text.splitlines():
        contig, position, base, *columns = line.split("\t")
        pools = zip(columns[::3], columns[1::3], strict=True)
        counts[contig, int(position)] = [
            _count(bases if depth != "0" else "", base) for depth, bases in pools
        ]
    return counts


def _count(bases, reference):
    pieces = re.split(r"[+-](\d+)", re.sub(r"\^.", "", bases))
    plain = pieces[0] + "".join(rest[int(n) :] for n, rest in zip(pieces[1::2], pieces[2::2], strict=True))
    plain = re.sub("[.,]", reference, plain).upper()
    return tuple(plain.count(letter) for letter in "ATCGN*")


def sync_counts(path):
    with gzip.open(path, "rt") as file:
        rows = [line.split() for line in file]
    return {(row[0], int(row[1])): [tuple(map(int, cell.split(":"))) for cell in row[3:]] for row in rows}
