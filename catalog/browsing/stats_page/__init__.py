"""The statistics of a list, and the networks of co-authors."""
