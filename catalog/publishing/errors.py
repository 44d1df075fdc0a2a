class BadOptionError(Exception):
    """A citation, report or export cannot be made as asked. The message says what to change."""
