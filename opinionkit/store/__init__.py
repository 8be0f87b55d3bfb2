"""A run's tables: Parquet files, and DuckDB to ask them."""
