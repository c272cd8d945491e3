import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqsure.formats.numbers import format_numbers
from seqsure.formats.tsv import write_table


@given(st.lists(st.integers(-(2**63) + 1, 2**63 - 1)))
def test_integers_equal_pythons(values):
    assert format_numbers(np.array(values, np.int64)).tolist() == list(map(str, values))


@given(st.lists(st.floats(allow_nan=False)), st.integers(1, 12))
def test_fractions_keep_their_digits(values, digits):
    written = format_numbers(np.array(values, float), digits).tolist()
    finite = [(float(text), value) for text, value in zip(written, values, strict=True) if abs(value) < 1e308]
    for read, value in finite:
        assert read == pytest.approx(value, rel=0.501 * 10.0 ** (1 - digits), abs=1e-307)


def test_a_table_reads_back_in_pandas(tmp_path):
    rows = 150_001
    rng = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "name": rng.choice(["a b", "é", '"quoted" text'], rows),
            "kind": pd.Categorical(rng.choice(["x", "y", None], rows)),
            "count": rng.integers(-5, 10**12, rows),
            "p": np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows) ** 40),
        }
    )
    write_table(tmp_path / "x.tsv", table, ["a comment"])
    read = pd.read_csv(tmp_path / "x.tsv", sep="\t", skiprows=1, dtype={"kind": "category"})
    pd.testing.assert_frame_equal(read, table, rtol=1e-5, atol=0, check_categorical=False)
