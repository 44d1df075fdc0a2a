"""OAI-PMH 2.0, by which libraries harvest the catalogue. `verbs.answer` is the place to start reading."""
