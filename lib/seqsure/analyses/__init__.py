"""The Python API: paths in, results out."""
