"""Builders and generators of alignment files for tests. pysam does the writing."""

import random
import re
from array import array

import pysam

CONTIGS = {"chr1": 3_000_000, "chr2": 40_000}


def write_sam(path, *lines, contigs=CONTIGS, header=""):
    """Each line is `name flag contig position cigar`, then optionally `mate_contig mate_position` and tags.

    Positions are 1-based. `mapq=N` among the tags sets the mapping quality.
    """
    text = "".join(f"@SQ\tSN:{name}\tLN:{length}\n" for name, length in contigs.items()) + header
    for line in lines:
        name, flag, contig, position, cigar, *rest = line.split()
        mapq = next((word[5:] for word in rest if word.startswith("mapq=")), "60")
        mate = [word for word in rest if ":" not in word and not word.startswith("mapq=")] or ["*", "0"]
        tags = [word for word in rest if ":" in word]
        text += "\t".join([name, flag, contig, position, mapq, cigar, *mate, "0", "*", "*", *tags]) + "\n"
    path.write_text(text)
    return path


def random_cigar(rng, long=False):
    """Any operation may appear, in any place that the specification allows."""
    middle = [
        (rng.choice("MMMIDNP=X"), rng.randint(1, 40))
        for _ in range(rng.choice([0, 0, 2, 900 if long else 6]))
    ]
    clips = [[(kind, rng.randint(1, 30)) for kind in "HS" if rng.random() < 0.15] for _ in range(2)]
    operations = [*clips[0], ("M", rng.randint(1, 80)), *middle, ("M", rng.randint(1, 9)), *clips[1][::-1]]
    return "".join(f"{length}{kind}" for kind, length in operations)


def random_records(seed, fragments=150, long=False):
    """A header and records of every awkward kind, crowded so that ends coincide and reads overlap."""
    rng = random.Random(seed)
    groups = [
        {"ID": "a", "SM": "s", "LB": "1"},
        {"ID": "bb", "SM": "s", "LB": "1"},
        {"ID": "c", "SM": "s", "LB": "2"},
    ]
    header = pysam.AlignmentHeader.from_dict(
        {"SQ": [{"SN": name, "LN": length} for name, length in CONTIGS.items()], "RG": groups}
    )

    def new_end():
        start = rng.choice([200, (1 << 20) - 60, 2_000_000, 39_900]) + rng.randint(0, 40)
        return (1 if 39_000 < start < 40_000 else 0), start, rng.random() < 0.5

    molecules = [[new_end() for _ in range(rng.choice([1, 2, 2]))] for _ in range(fragments // 3 + 1)]
    records = []
    for number in range(fragments):
        tags = [("XB", array("h", [1, 2, 3])), ("NM", rng.randint(0, 70_000)), ("XF", 0.5)]
        tags = [tag for tag in tags if rng.random() < 0.3] + [("RG", rng.choice(groups)["ID"])]
        tags += [("RX", rng.choice(["AAAA", "CCCC"]))] * (rng.random() < 0.2)
        ends = list(rng.choice(molecules))
        rng.shuffle(ends)
        reads = [_record(rng, header, f"read{number}", end, tags, long) for end in ends]
        if len(reads) == 2:
            _pair(rng, *reads)
        records += reads
        if rng.random() < 0.2:
            extra = _record(rng, header, f"read{number}", new_end(), tags, long)
            extra.flag |= rng.choice([256, 2048, 2048]) | reads[0].flag & (1 | 8 | 32 | 64)
            extra.next_reference_id, extra.next_reference_start = (
                reads[0].next_reference_id,
                reads[0].next_reference_start,
            )
            reads[0].set_tag("SA", "somewhere")
            records.append(extra)
    for number in range(fragments // 20):
        records.append(
            pysam.AlignedSegment.fromstring(f"lost{number}\t4\t*\t0\t0\t*\t*\t0\t0\tACGTN\t*", header)
        )
    return header, records


def write_records(path, header, records, order="position", seed=0):
    """Write as BAM, or as SAM if the name says so. A file in order of position gets an index."""
    records = list(records)
    if order == "position":
        records.sort(key=lambda read: (read.reference_id % 1000, read.reference_start))
    elif order == "random":
        random.Random(seed).shuffle(records)
    with pysam.AlignmentFile(path, "w" if path.suffix == ".sam" else "wb", header=header) as file:
        for record in records:
            file.write(record)
    if order == "position" and path.suffix == ".bam":
        pysam.index(str(path))
    return path


def _record(rng, header, name, end, tags, long):
    """A read whose unclipped 5′ end is at `end`, whatever its CIGAR."""
    read = pysam.AlignedSegment(header)
    read.query_name, read.cigarstring = name, random_cigar(rng, long)
    read.reference_id, five_prime, read.is_reverse = end
    left, right = clips(read)
    span = sum(length for kind, length in read.cigartuples if kind in (0, 2, 3, 7, 8))
    read.reference_start = max(five_prime - right - span + 1 if read.is_reverse else five_prime + left, 0)
    read.reference_start = min(read.reference_start, header.lengths[read.reference_id] - 1)
    read.mapping_quality = rng.choice([0, 19, 20, 60, 60, 60, 60, 255])
    read.flag |= 1024 * (rng.random() < 0.1) | 512 * (rng.random() < 0.02)
    if rng.random() < 0.9:
        read.query_sequence = "".join(rng.choices("ACGTNRY", k=read.infer_query_length()))
        if rng.random() < 0.9:
            read.query_qualities = rng.choices(range(60), k=read.query_length)
    read.set_tags(tags)
    return read


def _pair(rng, first, second):
    second.is_qcfail = first.is_qcfail
    if rng.random() < 0.1:
        second.is_unmapped, second.cigarstring = True, None
        second.reference_id, second.reference_start = first.reference_id, first.reference_start
    for read, mate, flag in ((first, second, 64), (second, first, 128)):
        read.flag |= 1 | flag | 32 * mate.is_reverse | 8 * mate.is_unmapped
        read.next_reference_id, read.next_reference_start = mate.reference_id, mate.reference_start
        if mate.cigarstring and rng.random() < 0.5:
            read.set_tag("MC", mate.cigarstring)


def clips(read):
    """Soft and hard clips together, on the left and on the right."""
    ends = (re.search(pattern, read.cigarstring)[0] for pattern in (r"^(\d+[HS])*", r"(\d+[HS])*$"))
    return [sum(map(int, re.findall(r"\d+", end))) for end in ends]
