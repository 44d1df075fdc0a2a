"""Lists of formatted citations for a CV or a grant report."""
