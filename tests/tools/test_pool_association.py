"""`pool-association` on every kind of input and sample sheet."""

import gzip
import random
import subprocess
from contextlib import suppress

import numpy as np
import pytest

from seqsure.errors import DataError, UsageError
from seqsure.formats.allele_depths import AlleleDepthFile
from seqsure.pool.alleles import Filters
from seqsure.simulate.pool_counts import SPACING, draw_counts, write_counts
from seqsure.simulate.pool_examples import DIFFERING_COUNTS, GROUPS
from tests.pool.counts import neutral_lines

REF = np.array([[50, 45, 20, 25], [30, 33, 31, 0], [60, 52, 55, 70]])
ALT = np.array([[10, 12, 40, 44], [30, 28, 35, 0], [5, 9, 4, 6]])
GROUPED = ["--cases", "c,d", "--pool-size", 20]


def vcf(path, keys, cell, header=""):
    lines = [
        f"##fileformat=VCFv4.2\n{header}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\td\n"
    ]
    for site, counts in enumerate(zip(REF, ALT, strict=True), 1):
        cells = "\t".join(cell.format(r, a) for r, a in zip(*counts, strict=True))
        lines.append(
            f"2L\t{site}\t.\tA\t{'T,<*>' if cell.endswith(',0') else 'T'}\t.\t.\t.\t{keys}\t{cells}\n"
        )
    path.write_text("".join(lines))
    return path


def by_position(cell, ending="\n"):
    rows = zip(REF, ALT, strict=True)
    return "".join(
        f"2L\t{site}\tA\t" + "\t".join(map(cell, *counts)) + ending for site, counts in enumerate(rows, 1)
    )


def sync(ending="\n"):
    return by_position(lambda r, a: f"{r}:{a}:0:0:1:2" if r + a else ".:.:.:.:.:.", ending)


def pileup(good="I", poor="#"):
    return by_position(
        lambda r, a: (
            f"{r + a + 2}\t^$.+2AC{',' * (r - 1)}{'t' * a}G$*\t{good * (r + a)}{poor}{good}"
            if r + a
            else "0\t*\t*"
        )
    )


@pytest.fixture
def standard(tmp_path):
    return vcf(tmp_path / "standard.vcf", "AD", "{},{}")


def test_every_format_gives_the_same_table(standard, run_tool, tmp_path):
    expected = run_tool("pool-association", standard, *GROUPED)["association"]
    assert expected.pools.tolist() == [4, 3, 4]
    assert expected.effect[0] == pytest.approx(0.463, abs=0.002)
    freebayes = '##FORMAT=<ID=AO,Number=A,Type=Integer,Description="">\n'
    for keys, cell, header in (
        ("GT:RD:AD", "0/1:{}:{}", ""),
        ("RO:AO", "{}:{}", freebayes),
        ("AD", "{},{},0", ""),
    ):
        other = vcf(tmp_path / "other.dat", keys, cell, header)
        assert run_tool("pool-association", other, *GROUPED)["association"].equals(expected), keys
    texts = {"sync": sync(), "windows": sync("\r\n"), "pileup": pileup(), "old": pileup("h", "B")}
    texts["marked"] = "\ufeff" + sync()
    for name, text in texts.items():
        (tmp_path / name).write_bytes(gzip.compress(text.encode()))
        table = run_tool("pool-association", tmp_path / name, "--cases", "3,4", "--pool-size", 20)[
            "association"
        ]
        assert table.equals(expected), name


def test_groups_can_be_given_in_many_ways(standard, run_tool, tmp_path):
    expected, sheet = run_tool("pool-association", standard, *GROUPED)["association"], tmp_path / "sheet"
    (tmp_path / "plain.sync").write_text(sync())
    (tmp_path / "named.sync").write_text("#chr\tpos\tref\ta\tb\tc\td\n" + sync())
    for data, text in (
        (
            standard,
            "Study 7\n\nPool;Size;Group\r\nd;20;Case\r\nc;20.0;case \r\nB;20;Control\r\na.bam;20;control\r\n",
        ),
        (standard, "a 20 early\nb 20 early\nc 20 late\nd 20 late\n"),
        (tmp_path / "plain.sync", "pool,size,group\nw,20,x\nx,20,x\ny,20,y\nz,20,y\n"),
        (tmp_path / "named.sync", "pool,group,size\nc,case,20\nd,case,20\na,control,20\nb,control,20\n"),
    ):
        sheet.write_text(text)
        assert run_tool("pool-association", data, "--samples", sheet)["association"].equals(expected), text
    turned = run_tool(
        "pool-association", standard, "--samples", sheet, "--cases", "control", "--controls", "c.bam,d"
    )
    assert turned["association"].effect.tolist() == (-expected.effect).tolist()


def test_the_example_finds_its_true_differences(test_data, run_tool):
    words = [test_data / "pool-counts.vcf", "--samples", test_data / "pool-samples.tsv"]
    results = run_tool("pool-association", *words, "--window", 100 * SPACING)
    table, windows = results["association"], results["fst"]
    assert set(table.index[table.q_value < 0.05]) <= set(DIFFERING_COUNTS)
    assert results.summary["headline"]["significant"] == (table.q_value < 0.05).sum() >= 4
    assert results.summary["headline"]["effect"].endswith("in case minus that in control")
    assert windows.alleles.tolist() == [100] * 30
    assert windows.fst.idxmax() == 4
    assert run_tool("pool-association", *words, "--threads", 1)["association"].equals(table)


def test_reads_to_association_uses_corrected_frequencies_and_stated_sizes(test_data, run_tool):
    bams = [test_data / f"{name}.bam" for name in GROUPS]
    called = run_tool(
        "pool-frequency", *bams, "--reference", test_data / "pool-reference.fa", "--pool-size", 25
    )
    words = [called.folder / "frequencies.vcf.gz", "--cases", ",".join(list(GROUPS)[:3])]
    results = run_tool("pool-association", *words)
    assert results.summary["fitted"]["corrected_frequencies"]
    assert results.summary["fitted"]["dispersion"]["scale"] == pytest.approx(1.05, abs=0.25)
    assert results["association"].query("q_value < 0.05").pos.tolist() == [1801, 3551]
    assert results["association"].equals(
        run_tool("pool-association", *words, "--pool-size", 25)["association"]
    )


def study(folder, counts, **columns):
    names = [f"p{number}" for number in range(counts[0].shape[1])]
    write_counts(folder / "study.vcf", names, *counts)
    rows = [["pool", *columns], *zip(names, *columns.values(), strict=True)]
    (folder / "study.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return [folder / "study.vcf", "--samples", folder / "study.tsv"]


def test_a_covariate_takes_out_a_confounder(run_tool, tmp_path):
    rng, batch = np.random.default_rng(1), np.array([0] * 8 + [1] * 2 + [0] * 2 + [1] * 8)
    counts = draw_counts(rng.uniform(0.2, 0.8, (4000, 2))[:, batch], 50, 100, 0.3, rng)
    words = study(
        tmp_path,
        counts,
        size=[50] * 20,
        group="x" * 10 + "y" * 10,
        batch=np.array(["May", "June"])[batch],
        tube=[f"t{n}" for n in range(20)],
    )
    results = run_tool("pool-association", *words)
    assert (results["association"].p_value < 0.05).mean() == pytest.approx(0.05, abs=0.012)
    assert any("tube is not used" in note for note in results.notes)
    assert (
        run_tool("pool-association", *words, "--covariates", "none")["association"].p_value < 0.05
    ).mean() > 0.3


def test_a_trait_and_three_groups(run_tool, tmp_path):
    rng, height = np.random.default_rng(2), np.repeat([150, 160, 170], 4)
    populations = rng.uniform(0.2, 0.5, (4000, 1)) + np.outer(np.arange(4000) < 100, 0.015 * (height - 150))
    words = study(
        tmp_path,
        draw_counts(populations, 50, 100, 0.3, rng),
        size=[50] * 12,
        group=np.repeat(list("xyz"), 4),
        Height=height,
    )
    for options, effect in ((["--trait", "height"], 0.015), ([], 0.3)):
        table = run_tool("pool-association", *words, *options, report=True)["association"]
        assert table.effect[:100].mean() == pytest.approx(effect, rel=0.05)
        assert (table.q_value[:100] < 0.05).mean() > 0.9
        assert (table.p_value[100:] < 0.05).mean() == pytest.approx(0.05, abs=0.012)


@pytest.mark.parametrize("test", ["cmh", "two-stage"])
def test_generations_give_the_groups_and_the_drift(test, run_tool, tmp_path):
    counts, _ = neutral_lines(np.random.default_rng(4), 4000, lines=3, generations=30)
    counts = [np.hstack([own, own[:, 3:]]) for own in counts]
    words = study(
        tmp_path, counts, size=[100] * 9, replicate=[1, 2, 3] * 3, generation=np.repeat([10, 40, 25], 3)
    )
    results = run_tool("pool-association", *words, "--test", test)
    assert results.summary["fitted"]["ne"] == pytest.approx(300, rel=0.12)
    assert results.summary["fitted"]["groups"]["generation 40"] == ["p3", "p4", "p5"]
    assert (results["association"].p_value < 0.05).mean() == pytest.approx(0.05, abs=0.012)


def test_marked_sites_are_left_out_unless_asked_for(standard, run_tool):
    standard.write_text(standard.read_text().replace("T\t.\t.", "T\t.\tStrandBias", 1))
    results = run_tool("pool-association", standard, *GROUPED)
    assert (results["association"].pos.tolist(), results.summary["left_out"]["marked"]) == ([2, 3], 1)
    assert len(run_tool("pool-association", standard, *GROUPED, "--keep-marked")["association"]) == 3


def test_depths_of_the_wrong_length_are_missing_and_said_to_be(standard, run_tool):
    standard.write_text(standard.read_text().replace("50,10", "50,10,3").replace("60,5", "60"))
    results = run_tool("pool-association", standard, *GROUPED)
    assert results["association"].pools.tolist() == [3, 3, 3]
    assert any("do not fit" in note for note in results.notes)


@pytest.mark.parametrize(
    ("words", "error", "complaint"),
    [
        ([], UsageError, "two groups of pools are needed"),
        (["--cases", "e"], UsageError, "names 'e', but the pools are a, b, c and d"),
        (["--cases", "a", "--controls", "a"], UsageError, "both --cases and --controls"),
        (["--cases", "a", "--controls", "b", "--test", "t"], UsageError, "more than one pool"),
        (["--cases", "a", "--controls", "b"], UsageError, "give --pool-size"),
        ([*GROUPED, "--test", "cmh"], UsageError, "replicate column"),
        ([*GROUPED, "--ne", 50], UsageError, "a generation for every pool"),
        ([*GROUPED, "--covariates", "age"], UsageError, "not among"),
        ([*GROUPED, "--min-count", 999], DataError, "too rare"),
    ],
)
def test_mistakes_are_named(words, error, complaint, standard, run_tool):
    with pytest.raises(error, match=complaint):
        run_tool("pool-association", standard, *words)


def test_a_vcf_without_depths_and_a_bad_line_are_named(run_tool, tmp_path):
    with pytest.raises(DataError, match="no pool has usable depths"):
        run_tool("pool-association", vcf(tmp_path / "calls.vcf", "GT", "0/1"), *GROUPED)
    (tmp_path / "bad.sync").write_text(sync().replace("33:28:", "33:"))
    with pytest.raises(DataError, match=r"line 2: .* A:T:C:G:N:deletion"):
        run_tool("pool-association", tmp_path / "bad.sync", "--cases", "1,2")


@pytest.mark.parametrize("text", [sync(), pileup()], ids=["sync", "pileup"])
def test_garbled_text_is_read_or_refused(text, tmp_path):
    rng, read = random.Random(1), 0
    for _ in range(150):
        data = bytearray(text.encode())
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 999])] = rng.choice(
            [b"", b"\t", b"\n", b"+99", b"^", b"9" * 30, b"\xff", b":"]
        )
        (tmp_path / "garbled").write_bytes(data)
        with suppress(DataError):
            file = AlleleDepthFile(tmp_path / "garbled")
            for batch in file.read(np.arange(len(file.pools)), Filters(), 1):
                assert ((batch.frequencies.share >= 0) & (batch.frequencies.share <= 1)).all()
            read += 1
    assert 0 < read < 150


def test_the_public_pileup_and_sync_file_agree(reference_data, run_tool):
    names = ("kg_pools_1-5000.mpileup.gz", "kg_pools_1-20000.sync.gz")
    words = ["--cases", "1,2", "--pool-size", 12, "--test", "t"]
    piled, synced = (
        run_tool("pool-association", reference_data / "pool/text" / name, *words)["association"]
        for name in names
    )
    columns = ["pos", "ref", "alt", "effect", "p_value"]
    assert piled[columns].equals(synced.query("pos <= 5000")[columns])


def test_the_depths_of_bcftools_mpileup_are_read(test_data, installed, run_tool, tmp_path):
    (tmp_path / "genome.fa").write_bytes((test_data / "pool-reference.fa").read_bytes())
    command = [
        installed("bcftools"),
        "mpileup",
        "-a",
        "AD",
        "-Ob",
        "-o",
        tmp_path / "piled.bcf",
        "-f",
        tmp_path / "genome.fa",
    ]
    subprocess.run(
        [*command, *(test_data / f"{name}.bam" for name in GROUPS)], check=True, capture_output=True
    )
    table = run_tool("pool-association", tmp_path / "piled.bcf", "--samples", test_data / "pool-samples.tsv")[
        "association"
    ]
    assert sorted(table.nsmallest(2, "p_value").pos) == [1801, 3551]
