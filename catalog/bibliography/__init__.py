"""Plain bibliographic values. Nothing here knows Django or a file format."""
