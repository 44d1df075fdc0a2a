"""Reading the catalogue: papers as Records, and counts of papers."""
