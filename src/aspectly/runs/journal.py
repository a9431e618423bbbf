"""A run's work in progress, in SQLite: its rows, and a result for each distinct text.

A text's result depends on that text alone. So one table lets a stopped run go on, has repeated
texts analysed once, and takes results from a cluster in any order.
"""

import hashlib
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from aspectly.errors import InputError
from aspectly.reading.values import restates_stars
from aspectly.review import Review
from aspectly.runs.answers import with_column_polarity
from aspectly.runs.judging import unpacked

NAME = ".unfinished.sqlite"
# Temporary tables belong to this process, and vanish however it ends. Only they hold pickles.
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -40000;
PRAGMA temp.cache_size = -40000;
PRAGMA temp.journal_mode = OFF;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS run (settings TEXT, input TEXT);
CREATE TEMP TABLE reviews (review BLOB);
CREATE TEMP TABLE texts (key BLOB UNIQUE, text TEXT);
COMMIT;
"""
_PENDING = "FROM texts WHERE NOT EXISTS (SELECT 1 FROM results WHERE key = texts.key)"
# A shorter title in another language may have passed for English.
_SURELY_ENGLISH_WORDS = 4


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


class Journal:
    """See the module's description."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._input = database, hashlib.sha256()
        database.executescript(_SCHEMA)
        self.rows, self.is_finished = 0, False

    def _value(self, query: str) -> int:
        return int(self._database.execute(query).fetchone()[0] or 0)

    def load(self, reviews: Iterable[Review]) -> None:
        """Take in the rows, so that the input is not needed again and may change."""
        with self._database as database:
            for review in reviews:
                texts = [(_key(x.text), x.text) for x in review.texts if not restates_stars(x.text)]
                database.execute("INSERT INTO reviews VALUES (?)", [pickle.dumps(review)])
                database.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", texts)
                self._input.update(repr(review.cells).encode())
                self.rows += 1

    def texts(self) -> Iterator[str]:
        """Each distinct text."""
        return (text for (text,) in self._database.execute("SELECT text FROM texts"))

    def begin(self, settings: str) -> str | None:
        """Keep an earlier attempt's results if they still hold, and say what became of them."""
        with self._database as database:
            earlier = database.execute("SELECT settings, input FROM run").fetchone()
            had_results = self.has_results()
            database.execute("DELETE FROM run")
            database.execute("INSERT INTO run VALUES (?, ?)", [settings, self._input.hexdigest()])
            if not had_results:
                return None
            if earlier[0] != settings:
                database.execute("DELETE FROM results")
                return "The model or settings changed since the stopped run: starting afresh."
        total = self._value("SELECT count(*) FROM texts")
        done = f"{total - self._value(f'SELECT count(*) {_PENDING}'):,} of {total:,} texts"
        if earlier[1] != self._input.hexdigest():
            return f"The input changed since the stopped run. {done} are the same, and are done."
        return f"Resuming: {done} are done."

    def has_results(self) -> bool:
        """Whether there is work to lose."""
        return bool(self._value("SELECT EXISTS (SELECT 1 FROM results)"))

    def characters_pending(self) -> int:
        """The size of the work that is left. SQLite stops counting a text at a NUL."""
        return self._value(f"SELECT sum(max(1, length(text))) {_PENDING}")

    def pending(self, size: int) -> Iterator[list[str]]:
        """The texts that have no result yet, `size` at a time."""
        query, last = f"SELECT rowid, text {_PENDING} AND rowid > ? ORDER BY rowid LIMIT ?", 0
        while rows := self._database.execute(query, [last, size]).fetchall():
            last = rows[-1][0]
            yield [text for _, text in rows]

    def store(self, texts: Iterable[str], results: Iterable[str]) -> None:
        """Record results, all or none."""
        with self._database as database:
            pairs = zip(map(_key, texts), results, strict=True)
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", pairs)

    def _result(self, text: str) -> str:
        query = "SELECT result FROM results WHERE key = ?"
        return str(self._database.execute(query, [_key(text)]).fetchone()[0])

    def reviews(self, is_asked: bool) -> Iterator[Review]:
        """The rows in order, with their findings. `is_asked`: the user chose the aspects."""
        for (stored,) in self._database.execute("SELECT review FROM reviews"):
            review: Review = pickle.loads(stored)
            read = {x: self._result(x.text) for x in review.texts if not restates_stars(x.text)}
            english = [field for field, result in read.items() if result.startswith("[")]
            longest = max(read, key=lambda field: len(field.text), default=None)
            if "failed" in read.values():
                review.status = "failed"
            elif longest and not any(
                x is longest or len(x.text.split()) >= _SURELY_ENGLISH_WORDS for x in english
            ):
                review.status = read[longest]
            else:
                for field in english:
                    found = list(unpacked(field, read[field]))
                    review.findings += with_column_polarity(field, found, is_asked)
            yield review


@contextmanager
def scratch_journal() -> Iterator[Journal]:
    """One that is gone afterwards."""
    with closing(sqlite3.connect("")) as database:
        yield Journal(database)


@contextmanager
def journal_in(folder: Path) -> Iterator[Journal]:
    """The folder's journal, which is also its lock. It stays only while it holds unused results."""
    path, is_new, is_spent = folder / NAME, not folder.exists(), False
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=0)) as database:
            journal = Journal(database)
            try:
                yield journal
            finally:
                is_spent = journal.is_finished or not journal.has_results()
    except (sqlite3.DatabaseError, OSError) as error:
        raise _explained(error, path) from error
    finally:
        if is_spent:
            path.unlink(missing_ok=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _explained(error: Exception, path: Path) -> InputError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return InputError(f"Another run is writing to {path.parent}. Wait, or use another -o.")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return InputError(f"{path} is damaged. Delete it to start afresh.")
    cause = getattr(error, "strerror", None) or error
    return InputError(
        f"Cannot write to {path.parent}: {cause}. Make room there and in the folder for temporary "
        "files, or check the permissions; the same command then goes on."
    )
