"""A syntax check for TeX formulas whose commands are all known. One bad formula would stop a whole document."""

import re

from .symbols import SINGLE_SIGNS

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|'+\^?|\S")
_FONTS = {f"\\math{font}" for font in "rm it bf sf tt cal bb frak scr".split()} | {"\\operatorname"}
_TEXTS = {f"\\text{font}" for font in ("", "rm", "it", "bf", "sf", "tt", "sc")} | {"\\mbox", "\\emph"}
_ONE_ARGUMENT = (
    "sqrt bar overline hat widehat tilde widetilde dot vec underline boldsymbol bm mathop mathrel mathbin mathord "
    "ddot check acute grave breve"
)
_ARGUMENTS = (
    dict.fromkeys([*_FONTS, *_TEXTS, *(f"\\{name}" for name in _ONE_ARGUMENT.split())], 1)
    | dict.fromkeys(["\\frac", "\\tfrac", "\\dfrac", "\\binom", "\\stackrel", "\\overset"], 2)
)  # fmt: skip
_SIZES = {"\\left", "\\right", "\\big", "\\Big", "\\bigg", "\\Bigg"}
_DELIMITERS = {
    *"()[]|./<>",
    *(f"\\{name}" for name in "{ } | langle rangle lceil rceil lfloor rfloor vert Vert".split()),
}
_OPERATORS = {f"\\{name}" for name in "sum prod int oint bigcap bigcup lim max min sup inf".split()}
_TEXT_SIGNS = {"\\ ", "\\,", "\\%", "\\&", "\\#", "\\_", "\\$", "\\{", "\\}", "\\rm", "\\it", "\\bf", "\\sf", "\\tt"}
# These print nothing, so a subscript or superscript before one and another after it attach to the same letter.
_INVISIBLE = {f"\\{name}" for name in "rm it bf sf tt cal space ignorespaces unskip noindent xspace".split()}
# These commands are valid in text, but are an error inside a formula or without a package.
_NEVER = re.compile(
    r"\\(?:@|\\|(?:La)?TeX|(?:no)?linebreak|newline|protect|mho|sqsu[bp]set|[Dd][HhJj]|[Tt][Hh]|[Nn][Gg]|guil\w+|quote\w+"
    r"|textquote\w+|textascii\w+|aa|AA|relax|small|[lL]arge|\w+size)"
)


class _MalformedError(Exception):
    pass


def is_well_formed(tex: str) -> bool:
    """Tell whether TeX would accept the formula. Its braces must already be known to balance."""
    tokens = _TOKEN.findall(tex)
    if any(map(_NEVER.fullmatch, tokens)):
        return False
    try:
        _check_group(["}", *reversed(tokens)])
    except (_MalformedError, IndexError, RecursionError):
        return False
    return True


def _check_group(stack: list[str], end: str = "}") -> None:
    """Check the tokens up to and including `end`, and pop them off the stack."""
    scripts, previous = "", ""
    while (token := stack.pop()) != end:
        if token[0] in "^_'":
            place = token[0].replace("'", "^")
            _require(place not in scripts)
            scripts += place
            if token[-1] != "'":
                _check_argument(stack, is_script=True)
        elif token == "\\limits":
            _require(previous in _OPERATORS)
        else:
            scripts = scripts if token in _INVISIBLE else ""
            _check_atom(token, stack)
        previous = token


def _check_atom(token: str, stack: list[str]) -> None:
    _require(token not in ("}", "\\right"))
    if token == "{":
        _check_group(stack)
    elif token in _SIZES:
        _require(stack.pop() in _DELIMITERS)
        if token == "\\left":
            _check_group(stack, "\\right")
            _require(stack.pop() in _DELIMITERS)
    elif token in _TEXTS:
        _require(stack.pop() == "{")
        depth = 1
        while depth:
            word = stack.pop()
            depth += (word == "{") - (word == "}")
            is_sign = word in _TEXT_SIGNS or (word.startswith("\\text") and word not in (*_TEXTS, "\\textstyle"))
            _require(is_sign or (len(word) == 1 and word not in "^_"))
    else:
        if token == "\\sqrt" and stack[-1] == "[":
            _require(stack.pop() and stack.pop().isalnum() and stack.pop() == "]")
        for _ in range(_ARGUMENTS.get(token, 0)):
            _check_argument(stack, is_script=False)


def _check_argument(stack: list[str], *, is_script: bool) -> None:
    token = stack.pop()
    is_single = (len(token) == 1 and token not in "^_'~") or token[1:] in SINGLE_SIGNS
    _require(is_single or (is_script and token in _FONTS | _TEXTS - {"\\mbox"}))
    _check_atom(token, stack)


def _require(condition: object) -> None:
    if not condition:
        raise _MalformedError
