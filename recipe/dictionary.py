"""Make the list of English words that are never taken for typos.

The inputs are word lists with a word on each line: those of the Debian packages wamerican-large
and wbritish-large (SCOWL 2020.12.07).
"""

import argparse
import gzip
from pathlib import Path

from aspectly.vectors.words import words_of


def main() -> None:
    """Write the file that `aspectly.vectors.words` reads."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    entries = (entry for path in options.lists for entry in path.read_text("utf-8").split())
    # A typo is more often meant than a rare surname or place.
    words = {word for entry in entries if entry.islower() for word in words_of(entry)}
    options.output.write_bytes(gzip.compress("\n".join(sorted(words)).encode(), mtime=0))


if __name__ == "__main__":
    main()
