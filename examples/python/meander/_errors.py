"""The exceptions, as in the C++ library."""

import re


class Error(Exception):
    """The base of everything that meander raises about its input or its work."""


class InvalidInput(Error, ValueError):
    """A graph, an array or an option that the task cannot take."""


class FileError(Error, OSError):
    """A file that cannot be opened, understood or written."""


class TableError(InvalidInput, FileError):
    """A data frame or a list that cannot be understood."""


class TooLarge(Error, MemoryError):
    """A request beyond the memory, refused before the work."""


class Cancelled(Error):
    """The progress callback returned False."""


def respelt(message: str) -> str:
    """The library writes a setting as `header = false`. This writes it as a keyword argument."""

    def keyword(setting: re.Match[str]) -> str:
        name, value = setting.groups()
        if name == "direction":
            return f"`directed={value == 'directed'}`"
        return f"`{name}={value.title() if value in ('true', 'false') else repr(value)}`"

    return re.sub(r"`(\w+) = ([^`]+)`", keyword, message)
