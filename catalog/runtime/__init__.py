"""How Python is made to get through a large import quickly."""
