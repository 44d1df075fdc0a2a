"""Reading a paper's PDF: `process` gets its characters, `lines` arranges them, and `reading` guesses a Record."""
