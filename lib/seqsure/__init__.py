"""Coverage planning, pooled allele frequencies and replicate callsets."""

__version__ = "0.1.0"
