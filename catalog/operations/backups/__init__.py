"""A whole catalogue in one archive, which does not depend on the kind of database."""
