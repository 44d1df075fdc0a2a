"""Finding, creating and migrating the catalogue that a command works on."""

from django.conf import settings
from django.core.management import call_command


def open_catalogue(*, create: bool = False) -> bool:
    """Make the catalogue ready for use, and say whether it is brand new."""
    is_new = not settings.SECRET_KEY_FILE.exists()
    if is_new:
        settings.DATA_DIR.mkdir(parents=True, exist_ok=True)
        settings.SECRET_KEY_FILE.write_text(settings.SECRET_KEY)
    call_command("migrate", verbosity=0)
    return is_new
