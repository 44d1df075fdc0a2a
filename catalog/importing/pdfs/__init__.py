"""PDFs in an import: `reading` guesses what each is, `finding` looks for its paper, and `attaching` files it."""
