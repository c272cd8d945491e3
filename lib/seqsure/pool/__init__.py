"""Allele frequencies in pools, and the sites at which pools differ."""
