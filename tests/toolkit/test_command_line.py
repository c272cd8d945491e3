from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqsure.errors import UsageError
from seqsure.toolkit.command_line import command_words
from tests.toolkit.toy import TOOL, Parameters


def test_values_as_people_type_them():
    values = TOOL.parse(
        ["a,b", "--depths", "1, 4,1e3", "c", "--depths=3.1G,5M,2kb", "--end", "BAD", "--no-report"]
    )
    assert values == Parameters(
        texts=(Path("a,b"), Path("c")),
        depths=(1, 4, 1000, 3_100_000_000, 5_000_000, 2000),
        end="bad",
        report=False,
    )
    assert TOOL.parse(["a", "--share", "57 %", "--threads", "1e1"]).share == 0.57


@pytest.mark.parametrize(
    ("words", "parameter", "message"),
    [
        ("", "texts", "TEXTS is needed"),
        ("a --depths 0", "depths", "at least 1, not 0"),
        ("a --depths 1.5", "depths", "whole number"),
        ("a --depths ,", "depths", "at least one value"),
        ("a --share 90", "share", "at most 1, not 90"),
        ("a --share nan", "share", "must be a number"),
        ("a --end soon", "end", "one of well, bad"),
        ("a --shar 1", None, "unrecognized arguments: --shar"),
    ],
)
def test_wrong_usage_names_its_parameter(words, parameter, message):
    with pytest.raises(UsageError, match=message) as caught:
        TOOL.parse(words.split())
    assert caught.value.parameter == parameter


@given(
    st.builds(
        Parameters,
        texts=st.lists(st.text("ab -,'é", min_size=1).map(Path), min_size=1, max_size=3).map(tuple),
        depths=st.lists(st.integers(1, 10**10), min_size=1, max_size=3).map(tuple),
        share=st.none() | st.integers(0, 1000).map(lambda n: n / 1000),
        extra=st.booleans(),
        report=st.booleans(),
    )
)
def test_a_command_gives_back_the_values_it_was_made_from(values):
    assert TOOL.parse(command_words(TOOL.described, vars(values))) == values


def test_help_shows_flags_labels_and_defaults(capsys):
    with pytest.raises(SystemExit):
        TOOL.parse(["--help"])
    text = " ".join(capsys.readouterr().out.split())
    assert "--depths N,... Depths. Some numbers. Default: 1." in text
    assert "Up to 100%." in text
    assert text.index("--end well|bad") < text.index("advanced options") < text.index("--no-report")
