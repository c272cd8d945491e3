"""Makes a VCF in a few lines of a test, and random ones for property tests."""

import numpy as np

DEFINITIONS = """\
##FILTER=<ID=LowQual,Description="">
##INFO=<ID=QD,Number=1,Type=Float,Description="">
##INFO=<ID=END,Number=1,Type=Integer,Description="">
##INFO=<ID=DP4,Number=4,Type=Integer,Description="">
##INFO=<ID=AF,Number=A,Type=Float,Description="">
##INFO=<ID=DB,Number=0,Type=Flag,Description="">
##INFO=<ID=NOTE,Number=1,Type=String,Description="with a comma, and \\"quotes\\"">
##FORMAT=<ID=GT,Number=1,Type=String,Description="">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="">
##FORMAT=<ID=GQ,Number=1,Type=Float,Description="">
##FORMAT=<ID=FT,Number=1,Type=String,Description="">
"""


def write_vcf(path, *records, samples=("S",), contigs=None):
    """Records are lines with spaces for tabs; `chr1 5 A C 0/1` stands for one with nothing but GT."""
    lines = ["##fileformat=VCFv4.2", *DEFINITIONS.splitlines()]
    lines += [f"##contig=<ID={name},length={length}>" for name, length in (contigs or {}).items()]
    lines.append("\t".join(["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT", *samples]))
    for record in records:
        cells = record.split()
        if len(cells) == 4 + len(samples):
            cells = [*cells[:2], ".", *cells[2:4], ".", ".", ".", "GT", *cells[4:]]
        lines.append("\t".join(cells))
    path.write_text("\n".join(lines) + "\n")
    return path


def random_vcf(path, seed, records=60):
    rng = np.random.default_rng(seed)
    samples = [f"s{number}" for number in range(rng.integers(1, 5))]

    def some(make, count=1, missing=0.15):
        return ",".join("." if rng.random() < missing else make() for _ in range(count))

    def whole():
        return str(rng.integers(0, 10 ** rng.integers(1, 7)))

    def fraction():
        return f"{rng.normal() * 10.0 ** rng.integers(-6, 6):{rng.choice(['.3f', '.4e', '.0f', 'g'])}}"

    def bases():
        return "".join(rng.choice(list("ACGTN"), rng.choice([1, 1, 1, 3, 300])))

    def record():
        alts = [rng.choice([bases(), bases(), "*", "<NON_REF>"]) for _ in range(rng.choice([0, 1, 1, 2, 12]))]
        info = [f"QD={some(fraction)}", f"DP4={some(whole, 4)}", "DB", "NOTE=QD=x"]
        info += [f"AF={some(fraction, len(alts))}"] * bool(alts)
        info = ";".join(rng.permutation(info)[: rng.integers(0, 6)]) or "."
        makers = {
            "GT": lambda: rng.choice(["/", "|"]).join(
                some(lambda: str(rng.integers(len(alts) + 1))) for _ in range(rng.choice([1, 2, 2, 2, 3]))
            ),
            "AD": lambda: some(whole, len(alts) + 1),
            "DP": lambda: some(whole),
            "GQ": lambda: some(fraction),
            "FT": lambda: rng.choice(["PASS", ".", "LowQual"]),
        }
        keys = ["GT"] * (rng.random() < 0.9) + list(rng.permutation(list(makers)[1:])[: rng.integers(1, 5)])
        cells = [":".join(makers[key]() for key in keys[: rng.integers(1, 9)]) for _ in samples]
        site = [rng.choice(["chr1", "chr10"]), rng.integers(1, 10**9), ".", bases(), ",".join(alts) or "."]
        site += [some(fraction), rng.choice(["PASS", ".", "LowQual"]), info, ":".join(keys)]
        return " ".join(map(str, [*site, *cells]))

    contigs = {"chr1": 10**9, "chr10": 10**9}
    return write_vcf(path, *(record() for _ in range(records)), samples=samples, contigs=contigs)
