"""Papers as Records and back, and the one way to write: `writing()`."""
