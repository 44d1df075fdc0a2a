"""One query string, one FilterSet: lists, facets and statistics."""
