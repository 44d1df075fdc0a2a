"""Settings from the environment, the root URLs, WSGI and the `pubshelf` command."""
