"""What an import brings beside papers: the group file, pubshelf.toml, and pictures."""
