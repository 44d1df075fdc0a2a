"""The pages that present the group: its overview, its projects and its topics."""
