"""Importing records into the catalogue: read, match, plan and apply. Start at `running.run_import`."""
