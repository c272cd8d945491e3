"""The errors that a user can put right. Anything else that is raised is a fault of ours."""

from pathlib import Path


class SeqsureError(Exception):
    """Carries one line for the user: what is wrong, and the remedy."""

    exit_code = 1


class UsageError(SeqsureError):
    """A parameter is missing, out of range or at odds with another. `parameter` is its field name."""

    exit_code = 2

    def __init__(self, message: str, *, parameter: str | None = None) -> None:
        super().__init__(message)
        self.parameter = parameter


class DataError(SeqsureError):
    """An input is damaged, of the wrong kind, or cannot answer the question."""

    def __init__(self, message: str, *, path: Path | None = None, line: int | None = None) -> None:
        place = f"{path}" if line is None else f"{path}, line {line}"
        super().__init__(message if path is None else f"{place}: {message}")
        self.reason = message
        self.path = path
