"""Files that are made from code. `scripts/regenerate.py examples` brings them all up to date."""

import gzip

from scripts.regenerate import generated_files, write_examples


def test_galaxy_forms_and_the_tool_reference_are_current():
    assert not [path.name for path, text in generated_files().items() if path.read_text() != text]


def test_the_simulators_make_the_test_data(tmp_path, test_data):
    write_examples(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(
        path.name for path in test_data.iterdir()
    )
    for path in test_data.iterdir():
        assert path.stat().st_size < 1_000_000
        if path.suffix not in (".tar", ".tbi", ".csi", ".bai"):  # these depend on how a machine compresses
            made, kept = (tmp_path / path.name).read_bytes(), path.read_bytes()
            assert (
                (gzip.decompress(made) == gzip.decompress(kept)) if kept[:2] == b"\x1f\x8b" else made == kept
            ), path.name
