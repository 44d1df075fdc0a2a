import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from catalog.browsing.colours import DARK_WASH, LIGHT_WASH, accent_stylesheet


def luminance(digits):
    channels = [byte / 255 for byte in bytes.fromhex(digits)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05


@pytest.mark.parametrize("accent", ["ffffff", "000000", "FFFF00", "0000ff", "777777", "00ff88", "e30613"])
def test_any_accent_is_readable_in_the_light_and_in_the_dark(accent):
    on_light, on_dark = re.findall(r"#(\w{6})", accent_stylesheet(accent))
    assert luminance(LIGHT_WASH) / luminance(on_light) >= 4.5
    assert luminance(on_dark) / luminance(DARK_WASH) >= 4.5


def test_an_accent_that_is_readable_stays_as_it_is():
    assert "--accent-on-light: #1f5f8b;" in accent_stylesheet("1f5f8b")


def test_the_backgrounds_are_those_of_the_stylesheet():
    css = Path(finders.find("pubshelf/base.css")).read_text()
    assert re.findall(r"--wash: #(\w+)", css) == [LIGHT_WASH, DARK_WASH]
