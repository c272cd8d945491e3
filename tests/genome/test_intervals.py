import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from seqsure.genome.contigs import Contigs
from seqsure.genome.intervals import Intervals, by_contig

pairs = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=8)


def both(pairs):
    """The same positions as intervals and as a set."""
    return Intervals.merged([a for a, _ in pairs], [b for _, b in pairs]), {
        p for a, b in pairs for p in range(a, b)
    }


def positions(intervals):
    assert (intervals.starts[1:] > intervals.ends[:-1]).all()
    return set(np.flatnonzero(intervals.contains(np.arange(50))))


@given(pairs, pairs)
def test_intervals_behave_like_sets(first, second):
    (a, set_a), (b, set_b) = both(first), both(second)
    assert [positions(a | b), positions(a & b), positions(a - b)] == [
        set_a | set_b,
        set_a & set_b,
        set_a - set_b,
    ]
    assert a.size == len(set_a)
    assert a.overlaps(b.starts, b.ends).tolist() == [bool(set_a & set(range(*interval))) for interval in b]


@given(pairs)
def test_places_are_cut_at_contigs(some):
    contigs, (places, expected) = Contigs(("a", "b", "c"), (10, 5, 25)), both(some)
    pieces = list(by_contig(places, contigs))
    assert all(0 <= start < end <= contigs.lengths[contig] for contig, start, end in pieces)
    assert {
        contigs.offsets[contig] + p for contig, start, end in pieces for p in range(start, end)
    } == expected
