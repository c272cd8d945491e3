"""Alignments and callsets with known truth."""
