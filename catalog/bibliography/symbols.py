"""The text that single TeX commands stand for, looked up in the tables of pylatexenc and latex2mathml."""

import unicodedata
from functools import lru_cache

from pylatexenc.latex2text import get_default_latex_context_db

ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307",
    '"': "\u0308", "h": "\u0309", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323", "c": "\u0327",
    "k": "\u0328", "b": "\u0331",
}  # fmt: skip

# Commands that pylatexenc lacks, or reads in a way that does not suit running text.
_OVERRIDES = {
    "TeX": "TeX", "LaTeX": "LaTeX", "LaTeXe": "LaTeX2e", "BibTeX": "BibTeX", "XeTeX": "XeTeX", "LuaTeX": "LuaTeX",
    "slash": "/", "hyphen": "-", "ldots": "…", "dots": "…", "textellipsis": "…", "lbrace": "{", "rbrace": "}",
    "textbraceleft": "{", "textbraceright": "}", "textbackslash": "\\", "backslash": "\\", "textunderscore": "_",
    "textasciitilde": "~", "textasciicircum": "^", "textasciigrave": "`", "textquotesingle": "'",
    "textquotedbl": '"', "textless": "<", "textgreater": ">", "textbar": "|", "textdollar": "$", "ast": "*",
    "textasteriskcentered": "*", "textdagger": "†", "dag": "†", "ddag": "‡", "S": "§", "P": "¶", "pounds": "£",
    "copyright": "©", "space": " ", "quad": " ", "qquad": " ", "newline": " ", "nobreakspace": " ",
    "thinspace": " ", "newblock": " ", "addspace": " ", "adddot": ".", "addcomma": ",", "surd": "√", "colon": ":",
    "guillemetleft": "«", "guillemetright": "»", "epsilon": "ϵ", "varepsilon": "ε", "mu": "μ", "textmu": "µ",
    "le": "≤", "ge": "≥", "ne": "≠", "neq": "≠", "degree": "°", "cdot": "⋅", "prime": "′", "textperiodcentered": "·",
    "&": "&", "%": "%", "$": "$", "#": "#", "_": "_", "{": "{", "}": "}", " ": " ", "\n": " ", "\\": " ",
    ",": " ", ";": " ", ":": " ", "!": "", "-": "", "/": "", "@": "",
    **dict.fromkeys(["relax", "protect", "allowbreak", "xspace", "cyrchar", "unskip", "ignorespaces", "nobreak"], ""),
    **dict.fromkeys(["linebreak", "noindent", "small", "footnotesize", "scriptsize", "large", "Large"], ""),
}  # fmt: skip


# MathSciNet defines these in a @preamble, if at all, and then by shifting boxes about.
MATHSCINET_ACCENTS = {"polhk": "\u0328", "soft": "\u030c", "ocirc": "\u030a", "lfhook": "\u0326", "uarc": "\u0306"}
MATHSCINET_SIGNS = {"cprime": "'", "cdprime": '"', "cydot": "·", "Dbar": "Đ", "dbar": "đ"}
# Crossref and NASA ADS write these, and neither library has them.
_RARE_SIGNS = MATHSCINET_SIGNS | {
    "mathplus": "+", "mathsemicolon": ";", "mathquotedbl": '"', "textquotesinglbase": "‚", "textdegreecelsius": "°C",
    "micron": "μm", "arcsec": "″", "arcmin": "′", "arcdeg": "°", "sun": "⊙", "earth": "⊕", "la": "≲", "ga": "≳",
}  # fmt: skip


@lru_cache(maxsize=4096)
def symbol(command: str) -> str | None:
    """Return the text of a command that takes no argument, or None for any other command."""
    if command in _OVERRIDES:
        return _OVERRIDES[command]
    spec = _text_commands().get_macro_spec(command)
    text = spec.simplify_repl if spec else None
    return text if isinstance(text, str) and 0 < len(text.strip()) <= 2 and "%" not in text else None


@lru_cache(maxsize=4096)
def rare_symbol(command: str) -> str | None:
    """Return the text of a command that only a package defines, such as `\\upkappa`, or None.

    Unlike those of `symbol`, these commands are only read, and never written to a TeX file.
    """
    if command in _RARE_SIGNS:
        return _RARE_SIGNS[command]
    from latex2mathml.symbols_parser import convert_symbol  # It takes a while to load, and few files need it.

    code = convert_symbol(f"\\{command}")
    if code is None or unicodedata.category(sign := chr(int(code, 16))).startswith("M"):  # An accent is no sign.
        return None
    return unicodedata.normalize("NFKC", sign) if sign.isalpha() else sign  # A letter has many mathematical forms.


@lru_cache(maxsize=4096)
def plain_command(sign: str) -> str:
    """Return the command that gives this sign in a formula without any package, or else an empty string."""
    return next((f"\\{name}" for name in sorted(PLAIN_MATHS) if symbol(name) == sign), "")


_text_commands = lru_cache(maxsize=1)(get_default_latex_context_db)

# LaTeX has these mathematical signs without a package. PLAIN_MATHS adds those that it builds from several.
SINGLE_SIGNS = frozenset(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho
    sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    aleph amalg approx ast asymp backslash bigcirc bigtriangledown bigtriangleup bullet cap cdot circ cup dagger dashv
    diamond div downarrow Downarrow ell emptyset equiv exists flat forall frown ge geq gg in infty langle lbrace lceil
    le leftarrow Leftarrow leftharpoondown leftharpoonup leftrightarrow Leftrightarrow leq lfloor ll lnot mid mp nabla
    natural nearrow ni nwarrow odot ominus oplus oslash otimes parallel partial perp pm prec preceq prime propto rangle
    rbrace rceil rfloor rightarrow Rightarrow rightharpoondown rightharpoonup searrow setminus sharp sim simeq smile
    sqcap sqcup sqsubseteq sqsupseteq star subset subseteq succ succeq supset supseteq swarrow times to top
    triangleleft triangleright uparrow Uparrow updownarrow Updownarrow uplus vdash vee vert Vert wedge wp wr""".split()
)
PLAIN_MATHS = SINGLE_SIGNS | frozenset(
    """angle bigcap bigcup bigoplus bigotimes bigvee bigwedge bowtie cdots colon cong coprod ddots doteq dots hbar
    hookleftarrow hookrightarrow int ldots lmoustache longleftarrow Longleftarrow longleftrightarrow Longleftrightarrow
    longmapsto longrightarrow Longrightarrow mapsto ne neq not notin oint prod quad qquad rightleftharpoons rmoustache
    sum surd vdots""".split()
)
