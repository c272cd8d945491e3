"""Contigs, intervals, and batches of reads and variants, as arrays."""
