"""Between offsets in characters and in UTF-16 units, where an emoji counts as two."""

import re
from bisect import bisect_left
from typing import Any

_WIDE = re.compile("[\U00010000-\U0010ffff]")


class Offsets:
    """The offsets of one text, as a client counts them."""

    def __init__(self, text: str, is_utf16: bool) -> None:
        self._wide = [found.start() for found in _WIDE.finditer(text)] if is_utf16 else []
        self._wide_units = [at + before for before, at in enumerate(self._wide)]

    def in_characters(self, offset: int) -> int:
        """An offset that the client sent."""
        return offset - bisect_left(self._wide_units, offset)

    def for_client(self, data: Any) -> Any:
        """JSON-ready data, with every `start` and `end` moved."""
        if self._wide and isinstance(data, list | tuple):
            return list(map(self.for_client, data))
        if self._wide and isinstance(data, dict):
            return {
                key: x + bisect_left(self._wide, x)
                if key in ("start", "end")
                else self.for_client(x)
                for key, x in data.items()
            }
        return data
