"""Pictures as visitors get them: small, upright, and without what a camera has noted, such as its position."""

import hashlib
import io
from contextlib import suppress
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageOps

# The largest width and height in pixels, by the folder that a picture is stored in.
BOUNDS = {"photos": (600, 600), "site": (1200, 600), "pictures": (1000, 750)}

_MAX_BYTES_LEFT_ALONE = 300_000
_HARMLESS_METADATA = set(
    """jfif jfif_version jfif_unit jfif_density dpi aspect gamma srgb chromaticity icc_profile transparency background
    progressive progression interlace version duration loop""".split()
)
UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


def for_visitors(file: IO[bytes], folder: str) -> "ContentFile[bytes]":
    """Return a picture scaled and encoded anew, named by its content and size. A bad file raises one of UNREADABLE."""
    with Image.open(file) as original:
        is_lossless = original.format not in ("JPEG", "MPO") and (folder == "site" or original.has_transparency_data)
        profile = original.info.get("icc_profile") if original.mode in ("RGB", "RGBA") else None
        upright = ImageOps.exif_transpose(original)
    if upright.mode == "I;16":  # Pillow would clip 16-bit grey to white, and not scale it.
        upright = upright.point(lambda level: level / 256)
    upright = upright.convert("RGBA" if is_lossless else "RGB")
    upright.thumbnail(BOUNDS[folder], Image.Resampling.LANCZOS)
    upright.info = {}
    extension = "png" if is_lossless else "jpeg"
    upright.save(data := io.BytesIO(), extension, quality=85, optimize=True, icc_profile=profile)
    digest = hashlib.sha256(data.getvalue()).hexdigest()[:12]
    return ContentFile(data.getvalue(), f"{digest}-{upright.width}x{upright.height}.{extension}")


def store_picture(picture: "ContentFile[bytes]", folder: str) -> str:
    """Save a picture from `for_visitors`, unless it is there already, and return its name in the storage."""
    name = f"{folder}/{picture.name}"
    return name if default_storage.exists(name) else default_storage.save(name, picture)


def clean_stored_pictures() -> None:
    """Shrink and strip the pictures that were stored as uploaded. Names stay, and originals move to `originals/`."""
    for folder in ("photos", "site"):
        with suppress(FileNotFoundError):
            for name in default_storage.listdir(folder)[1]:
                with suppress(*UNREADABLE):  # One bad file must not keep a catalogue from opening.
                    _clean(folder, f"{folder}/{name}")


def _clean(folder: str, name: str) -> None:
    if default_storage.exists(f"originals/{name}"):
        return
    with default_storage.open(name) as file:
        data = file.read()
    with Image.open(io.BytesIO(data)) as picture:
        picture.load()  # A PNG may have its metadata at the end.
        fits = all(size <= bound for size, bound in zip(picture.size, BOUNDS[folder], strict=True))
        has_metadata = picture.getexif() or picture.info.keys() - _HARMLESS_METADATA
    if has_metadata or not fits or len(data) > _MAX_BYTES_LEFT_ALONE:
        cleaned = for_visitors(io.BytesIO(data), folder)
        default_storage.save(f"originals/{name}", ContentFile(data))
        default_storage.delete(name)
        default_storage.save(name, cleaned)
