"""Something wrong with a corpus, and where."""

from typing import NamedTuple

from edentts.model.errors import InputError


class Problem(NamedTuple):
    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.cause}".encode(errors="replace").decode()  # a file's name need not be UTF-8


class ListingError(InputError):
    """A problem that spoils a whole file."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        self.problem = Problem(file, line, cause)
        super().__init__(str(self.problem))
