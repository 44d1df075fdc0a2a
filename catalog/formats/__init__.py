"""A module per file format, each turning text into Records or Records into text. `table` lists them."""
