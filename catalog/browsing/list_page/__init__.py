"""A filtered list of papers, on its own page, an author's or a venue's, or in a feed. `listing` is the way in."""
