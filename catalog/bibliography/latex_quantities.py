"""The commands of the packages siunitx and mhchem, rewritten in plain LaTeX: `\\SI{5}{\\micro\\metre}` is 5 µm."""

import re
from collections.abc import Callable

_PREFIXES = {
    "atto": "a", "femto": "f", "pico": "p", "nano": "n", "micro": "µ", "milli": "m", "centi": "c", "deci": "d",
    "hecto": "h", "kilo": "k", "mega": "M", "giga": "G", "tera": "T", "peta": "P", "exa": "E", "kibi": "Ki",
    "mebi": "Mi", "gibi": "Gi", "tebi": "Ti",
}  # fmt: skip
_UNITS = {
    "metre": "m", "meter": "m", "gram": "g", "kilogram": "kg", "second": "s", "ampere": "A", "kelvin": "K",
    "mole": "mol", "candela": "cd", "hertz": "Hz", "newton": "N", "pascal": "Pa", "joule": "J", "watt": "W",
    "coulomb": "C", "volt": "V", "farad": "F", "ohm": "Ω", "siemens": "S", "weber": "Wb", "tesla": "T", "henry": "H",
    "lumen": "lm", "lux": "lx", "becquerel": "Bq", "gray": "Gy", "sievert": "Sv", "radian": "rad", "steradian": "sr",
    "degreeCelsius": "°C", "celsius": "°C", "degree": "°", "arcminute": "′", "arcsecond": "″", "minute": "min",
    "hour": "h", "day": "d", "litre": "L", "liter": "L", "tonne": "t", "hectare": "ha", "electronvolt": "eV",
    "dalton": "Da", "decibel": "dB", "angstrom": "Å", "barn": "b", "byte": "B", "percent": r"\%", "um": "µm",
    "us": "µs",
}  # fmt: skip
_POWERS_BEFORE = {"square": "2", "cubic": "3"}
_POWERS_AFTER = {"squared": "2", "cubed": "3"}
_RAISED = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")

_GROUP = r"\s*\{((?:[^{}]|\{[^{}]{0,40}\}){0,200}+)\}"
_OPTIONS = r"(?:\[[^\[\]]{0,100}\])?"
_UNIT_PART = re.compile(r"\\tothe\{([-\d]+)\}|\^\{?(-?\d+)\}?|\\([A-Za-z]+)|([.~])|(\\?[^\s\\{}])")
_EXPONENT = re.compile(r"([\d.]*)[eE]([-+]?\d+)")
_ATOM_COUNT = re.compile(r"(?<=[A-Za-z)\]])(?:_\{([^{}]*)\}|_?(\d+(?:\.\d+)?))")
_CHARGE = re.compile(r"\^\{([^{}]*)\}|\^(\d*[-+]?)|(?<=[A-Za-z}])([-+])(?=\s|$)")


def _number(tex: str) -> str:
    if found := _EXPONENT.fullmatch(tex.strip()):
        power = "10" + found[2].lstrip("+").translate(_RAISED)
        return f"{found[1]}×{power}" if found[1] else power
    return tex.replace("+-", "±").replace(r"\pm", "±")


def _unit(tex: str) -> str:
    """Return a unit's symbol. A command that is in no table is its own symbol, as siunitx's `\\GHz` is."""
    text = pending_power = ""
    after_unit = False
    for to_the, power, name, product, sign in _UNIT_PART.findall(tex):
        if raised := to_the or power or _POWERS_AFTER.get(name):
            text += raised.translate(_RAISED)
        elif name in _POWERS_BEFORE:
            pending_power = _POWERS_BEFORE[name].translate(_RAISED)
        elif name in _PREFIXES:
            text, after_unit = text + (" " if after_unit else "") + _PREFIXES[name], False
        elif name and name != "per":
            text += (" " if after_unit else "") + _UNITS.get(name, name) + pending_power
            pending_power, after_unit = "", True
        else:
            text, after_unit = text + ("/" if name else " " if product else sign), False
    return f"1{text}" if text.startswith("/") else text


def _quantity(number: str, unit: str) -> str:
    symbol = _unit(unit)
    return _number(number) + (symbol if symbol in ("°", "′", "″") else f" {symbol}")


def _range(low: str, high: str, unit: str) -> str:
    return f"{_quantity(low, unit)} to {_quantity(high, unit)}"


def _chemical(tex: str) -> str:
    tex = _ATOM_COUNT.sub(lambda count: rf"\textsubscript{{{count[1] or count[2]}}}", tex.replace("->", "→"))
    return _CHARGE.sub(lambda charge: rf"\textsuperscript{{{''.join(charge.groups(''))}}}", tex)


# Each row has the commands' names, their number of arguments, and the function that takes those.
_COMMANDS: tuple[tuple[str, int, Callable[..., str]], ...] = (
    ("SIrange|qtyrange", 3, _range),
    ("SI|qty", 2, _quantity),
    ("numrange", 2, lambda low, high: f"{_number(low)} to {_number(high)}"),
    ("si|unit", 1, _unit),
    ("num", 1, _number),
    ("ang", 1, lambda angle: f"{_number(angle)}°"),
    ("ce|ch", 1, _chemical),
)
NAMES = frozenset(name for names, _, _ in _COMMANDS for name in names.split("|"))
_PATTERNS = [(re.compile(rf"\\(?:{names}){_OPTIONS}{_GROUP * count}"), spell) for names, count, spell in _COMMANDS]


def without_quantities(tex: str) -> str:
    """Return a formula with each command of these packages rewritten."""
    position, pieces = 0, []
    for command in re.finditer(r"\\([A-Za-z]+)", tex):
        if command[1] in NAMES and command.start() >= position and (found := quantity_at(tex, command.start())):
            text, end = found
            text = text.replace(r"\textsubscript", "_").replace(r"\textsuperscript", "^").replace(" ", r"\,")
            pieces += [tex[position : command.start()], rf"\mathrm{{{text}}}"]
            position = end
    return "".join(pieces) + tex[position:]


def quantity_at(tex: str, position: int) -> tuple[str, int] | None:
    """Return the plain LaTeX for the command at this position and where its arguments end, or None."""
    for pattern, spell in _PATTERNS:
        if found := pattern.match(tex, position):
            return spell(*found.groups()), found.end()
    return None
