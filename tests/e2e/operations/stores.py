"""Runs one suite of tests on each kind of store.

A suite that derives from `OnStore` runs on SQLite. One that derives from `OnPostgres` and then from
that suite runs the same tests on PostgreSQL.
"""

import contextlib
import sqlite3
import unittest

import harness
import postgres


class OnStore(unittest.TestCase):
    """Each test has a fresh store, which the variables in `store` give to a server."""

    def setUp(self) -> None:
        self._folder = harness.temporary_folder(self)
        self.store = {"SIDESTEP_DATA_DIR": str(self._folder)}

    def query(self, sql: str) -> list[tuple[str, ...]]:
        with contextlib.closing(sqlite3.connect(self._folder / "sidestep.db", timeout=60)) as file:
            with file:
                return [tuple(map(str, row)) for row in file.execute(sql)]


class OnPostgres(OnStore):
    database: postgres.Postgres

    @classmethod
    def setUpClass(cls) -> None:
        cls.database = postgres.Postgres()
        cls.addClassCleanup(cls.database.close)

    def setUp(self) -> None:
        self.store = {"SIDESTEP_STORE_URL": self.database.new_database()}

    def query(self, sql: str) -> list[tuple[str, ...]]:
        return postgres.query(self.store["SIDESTEP_STORE_URL"], sql)
