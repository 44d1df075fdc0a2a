class RefusedError(Exception):
    """A correction that cannot be made. The message tells the editor why."""
