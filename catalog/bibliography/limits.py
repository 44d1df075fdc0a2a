"""The stated limits of an import. docs/formats.md lists them for users."""

MAX_IMPORT_BYTES = 100 * 1024 * 1024
MAX_PDF_BYTES = 50 * 1024 * 1024
# PDFs do not count towards MAX_IMPORT_BYTES, since only one of them is in memory at a time.
MAX_BYTES_OF_PDFS = 10 * 1024**3
MAX_UPLOADED_BYTES = 1024**3
FORM_BYTES = 2**20  # The form round the files of an upload needs some room.
MAX_RECORDS = 200_000
MAX_NESTING = 100
MAX_VALUE_CHARS = 1024 * 1024
# Macros, entities and zip members may expand to this much in all, over one import or file.
MAX_EXPANDED_CHARS = 200 * 1024 * 1024
# Past this, a "name" is a pasted paragraph, and too long for a database index.
MAX_NAME_CHARS = 500


class BadValueError(ValueError):
    """A value that cannot be read. The message is for the editor, and fails one record."""
