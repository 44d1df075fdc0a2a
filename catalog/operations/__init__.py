"""Running a catalogue: creating and migrating it, serving it, backing it up."""
