"""The group's accent colour, made readable as text in the light and in the dark."""

import colorsys

Colour = tuple[float, float, float]

MIN_CONTRAST = 4.6  # WCAG asks for 4.5, and rounding to whole bytes may cost a little.
LIGHT_WASH, DARK_WASH = "f3f1ec", "25272b"  # As in base.css.


def accent_stylesheet(accent: str) -> str:
    """Return the CSS that sets the accent colour, which is given as six hexadecimal digits."""
    on_light, on_dark = _readable(accent, LIGHT_WASH, towards=0), _readable(accent, DARK_WASH, towards=1, contrast=6)
    return f":root {{ --accent-on-light: #{on_light}; --accent-on-dark: #{on_dark}; }}\n"


def _readable(accent: str, background: str, *, towards: int, contrast: float = MIN_CONTRAST) -> str:
    """Return the accent's hue, darkened or lightened no more than the contrast needs."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_parsed(accent))
    shades = (
        colorsys.hls_to_rgb(hue, lightness + (towards - lightness) * step / 100, saturation) for step in range(101)
    )
    shade = next(shade for shade in shades if _contrast(shade, _parsed(background)) >= contrast)
    return bytes(round(channel * 255) for channel in shade).hex()


def _parsed(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red / 255, green / 255, blue / 255


def _contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (c / 12.92 if c <= 0.04045 else float(((c + 0.055) / 1.055) ** 2.4) for c in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
