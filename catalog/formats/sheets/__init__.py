"""Spreadsheets. `columns` and `rows` give the cells their meaning, whether they come from `csv_text` or `xlsx`."""
