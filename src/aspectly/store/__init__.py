"""The typed tables of a run: Parquet files, queried with DuckDB."""
