"""What the public pages show, with a package for each kind of page."""
