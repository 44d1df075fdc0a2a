"""The pages of a member who is logged in, and the ways of logging in."""
