"""An import, in stages: read, match, plan, apply."""
