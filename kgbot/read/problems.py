"""Say which input a failure belongs to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from kgbot.errors import InputError


class UnreadableError(InputError):
    """Inputs that could not be read. Each of `problems` is one line, "name: cause."."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(tuple(problems))
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Put the input's name before the cause of a failure that has none yet."""
    try:
        yield
    except UnreadableError:
        raise
    except InputError as error:
        raise UnreadableError([f"{name}: {error}"]) from error
    except OSError as error:
        raise UnreadableError([f"{name}: {error.strerror or error}."]) from error
