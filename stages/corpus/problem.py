"""Something wrong with a corpus, and where."""

from typing import NamedTuple

from edentts.model.errors import InputError


class Problem(NamedTuple):
    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}" if self.line is None else f"{self.file}:{self.line}: {self.cause}"


class ListingError(InputError):
    """A problem that spoils a whole file."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        self.problem = Problem(file, line, cause)
        super().__init__(str(self.problem))
