"""`pubshelf build`: the public site as plain files. `site.build_site` is the place to start reading."""
