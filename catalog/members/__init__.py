"""Members' accounts, and the changes that members make to their own profiles and papers."""
