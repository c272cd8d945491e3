"""The histograms by their definition: pysam, one fragment at a time, sets of positions."""

from collections import Counter, defaultdict

import pysam

from tests.sam import clips


def slow_histograms(path, reference=None, min_mapq=20, on_target=lambda contig, position: True):
    """Positions by depth with each molecule once, the same with every copy, and molecules by copies."""
    with pysam.AlignmentFile(path, reference_filename=reference and str(reference)) as file:
        libraries = {group["ID"]: (group.get("SM"), group.get("LB")) for group in file.header.get("RG", [])}
        fragments = defaultdict(list)
        for read in file.fetch(until_eof=True):
            if not (read.is_unmapped or read.is_secondary or read.is_qcfail):
                fragments[read.query_name, _tag(read, "RG")].append(read)

        def covered(reads):
            return {
                (read.reference_id, position)
                for read in reads
                for position in read.get_reference_positions()
                if read.mapping_quality >= min_mapq and position < file.lengths[read.reference_id]
                if on_target(read.reference_name, position)
            }

        copies, molecules = defaultdict(list), Counter()
        for (_, group), reads in fragments.items():
            primaries = [read for read in reads if not read.is_supplementary]
            key = (libraries.get(group), _tag(reads[0], "RX"), *_ends(reads, primaries))
            copies[key].append(sorted(covered(reads)))
            molecules[key] += bool(covered(primaries))

    once = Counter(place for same in copies.values() for place in min(same, key=_rank))
    every = Counter(place for same in copies.values() for places in same for place in places)
    return [dict(Counter((+counts).values())) for counts in (once, every, molecules)]


def _rank(places):
    """Most bases first; then by unbroken stretches, leftmost and shortest first."""
    stretches = []
    for contig, position in places:
        if (
            stretches
            and stretches[-1][0] == contig
            and sum(stretches[-1][1:]) == position
            and position % 2**20
        ):
            stretches[-1][2] += 1
        else:
            stretches.append([contig, position, 1])
    return -len(places), stretches


def _tag(read, name):
    return read.get_tag(name) if read.has_tag(name) else None


def _five_prime(read):
    left, right = clips(read)
    return (
        read.reference_id,
        read.reference_end + right - 1 if read.is_reverse else read.reference_start - left,
        read.is_reverse,
    )


def _ends(reads, primaries):
    if not primaries:
        return ["supplementary only", min(map(_five_prime, reads))]
    ends, read = [_five_prime(read) for read in primaries], primaries[0]
    if len(ends) == 1 and read.is_paired and not read.mate_is_unmapped and read.next_reference_id >= 0:
        mate = pysam.AlignedSegment(read.header)
        mate.reference_id, mate.reference_start = read.next_reference_id, read.next_reference_start
        mate.is_reverse, mate.cigarstring = read.mate_is_reverse, _tag(read, "MC") or "1M"
        if not read.has_tag("MC") and mate.is_reverse and read.template_length > 0:
            mate.reference_start = read.reference_start + read.template_length - 1
        ends.append(_five_prime(mate))
    return sorted(ends)
