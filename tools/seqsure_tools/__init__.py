"""One runnable script per tool. `run` calls any of them from Python."""

from seqsure_tools._catalogue import run

__all__ = ["run"]
