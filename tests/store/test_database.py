import duckdb
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aspectly.store.database import literal, single_spaced
from aspectly.store.files import open_table
from aspectly.store.schema import OPINIONS


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from("'\"\\\0$?;-a😍\n")) | st.text())
def test_any_text_stays_text(database, text):
    assert database.value(f"SELECT {literal(text)}") == text


@pytest.mark.parametrize("text", [" a b ", "a  b", "a\u00a0b", "\ta\r\n\u2028b\x85", "a\x0bb"])
def test_spaces_are_made_single(database, text):
    assert database.value(f"SELECT {single_spaced(literal(text))}") == "a b"


def test_no_extension_is_fetched_and_no_folder_is_the_users_home(database):
    found = dict(database.rows("SELECT name, value FROM duckdb_settings()"))
    assert found["autoinstall_known_extensions"] == found["autoload_known_extensions"] == "false"
    for name in ("home_directory", "secret_directory", "temp_directory"):
        assert found[name].startswith(str(database.scratch))


def test_a_column_that_is_newer_than_a_file_is_null(database, tmp_path):
    duckdb.sql("SELECT 7 AS row").write_parquet(str(tmp_path / OPINIONS.file))
    opinions = open_table(database, tmp_path, OPINIONS)
    assert database.rows(f"SELECT row, vector FROM {opinions}") == [(7, None)]


def test_texts_that_pass_the_memory_limit_are_still_loaded(database):
    records = ({"text": f"{at:08}" * 250_000} for at in range(150))
    loaded = database.load("long", {"text": "VARCHAR"}, records)
    assert database.value(f"SELECT sum(length(text)) FROM {loaded}") == 300_000_000
