"""Speed-ups for large imports: using a second processor core, and pausing garbage collection."""
