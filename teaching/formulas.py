"""The chapters' LaTeX, rewritten for a narrow screen, for print and for search."""

import re
import unicodedata

DISPLAY = re.compile(r"^```.*?^```|^\$\$(.+?)\$\$$", re.DOTALL | re.MULTILINE)
ALIGNED = re.compile(r"\s*\\begin\{aligned\}(.*)\\end\{aligned\}\s*", re.DOTALL)
BRACKETS = r"\((?:(?!\\right|\\[bB]ig)[^(){}]){1,30}\)"  # a short pair, of the ordinary size
# Pandoc's translation to Typst spaces these constructs badly.
TYPST_SPACING = {
    **{r"\lvert": r"\left|", r"\rvert": r"\right|", "&& ": r"&& \quad "},
    **{r"\big(": r"\left(", r"\big)": r"\right)", r"\Big(": r"\left(", r"\Big)": r"\right)"},
}
COLOUR = r"\\textcolor\{.*?\}"  # which it cannot translate at all
NESTING = {"{": 1, r"\begin": 1, r"\left": 1, "}": -1, r"\end": -1, r"\right": -1}
SYMBOLS = {
    **dict.fromkeys(["mid", "lvert", "rvert", "vert"], "|"),
    **dict.fromkeys(["quad", "qquad", ",", ";", " ", "\\"], " "),
    **{"le": "≤", "ge": "≥", "ne": "≠", "approx": "≈", "times": "×", "cdot": "·", "pm": "±"},
    **{"sum": "Σ", "int": "∫", "sqrt": "√", "ell": "ℓ", "infty": "∞", "propto": "∝", "in": "∈"},
    **{name: name for name in ("log", "exp", "max", "min", "tanh", "%")},
    **{"{": "(", "}": ")", "to": "→", "dots": "…", "ldots": "…"},
}


def reflowed(text: str) -> str:
    """Markdown whose displayed formulas are in parts, each of which can take its own line."""
    return DISPLAY.sub(lambda found: _display(found[1]) if found[1] else found[0], text)


def for_typst(text: str) -> str:
    """Markdown with its formulas spaced for print, and its code as it was."""
    code = "```.*?```|`[^`\n]*`"
    text = re.sub(f"({code})|{COLOUR}", r"\1", text, flags=re.DOTALL)
    pattern = "|".join([code, *map(re.escape, TYPST_SPACING)])
    return re.sub(pattern, lambda found: TYPST_SPACING.get(found[0], found[0]), text, flags=re.S)


def _display(tex: str) -> str:
    aligned = ALIGNED.fullmatch(tex)
    if not aligned:
        parts = [_math(part) for part in _split(tex, r"\qquad") if part.strip()]
        return f"[{' '.join(parts)}]{{.formulas}}"
    steps = []
    for line in _split(aligned[1], "\\\\"):
        left, right, *notes = [*_split(re.sub(r"^\[.*?\]", "", line), "&"), ""]
        why = " ".join(_words(note) for note in notes if note.strip())
        step = f"{_math('{}' + right)} [{why}]{{.why}}"
        steps.append(f"[{_math(left)}]{{.left}}[{step}]{{.step}}")
    return f"[{''.join(steps)}]{{.derivation}}"


def _math(tex: str) -> str:
    whole = re.sub(BRACKETS, r"{\g<0>}", " ".join(tex.split()))  # a line never breaks in braces
    return f"$\\displaystyle {{}}{whole}{{}}$"


def _words(note: str) -> str:
    """The reason beside a step as text, which can wrap where LaTeX's \\text cannot."""
    words = []
    for part in re.split(r"(\\text(?:bf)?\{[^{}]*\})", note):
        inside = part.partition("{")[2].removesuffix("}")
        if part.startswith(r"\textbf{"):
            words.append(f"**{inside.strip()}** ")
        elif part.startswith(r"\text{"):
            words.append(inside)
        elif part.strip():
            words.append(f"${part.strip()}{{}}$")
    return "".join(words).strip()


def _split(tex: str, separator: str) -> list[str]:
    """Split LaTeX at a separator, but not inside a group, a bracket pair or an environment."""
    parts, depth = [""], 0
    for token in re.findall(r"\\[a-zA-Z]+|\\.|.", tex, re.DOTALL):
        depth += NESTING.get(token, 0)
        if token == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def plain(tex: str) -> str:
    """A formula in ordinary characters, near enough to recognise in a list of search results."""
    group = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
    tex = re.sub(rf"\\[dt]?frac{group}{group}", lambda found: f"{{{_slashed(found)}}}", tex)
    tex = re.sub(r"\\(?:begin|end|textcolor)\{.*?\}", "", tex)
    tex = re.sub(r"\\([a-zA-Z]+|.)", lambda command: _symbol(command[1]), tex)
    return " ".join(re.sub(r"[{}&_]", "", tex).split())


def _slashed(fraction: re.Match[str]) -> str:
    parts = [plain(part) for part in fraction.groups()]
    return "/".join(f"({part})" if " " in part or "/" in part else part for part in parts)


def _symbol(name: str) -> str:
    try:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        letter = name.replace("ambda", "amda")  # as Unicode spells it
        return unicodedata.lookup(f"GREEK {case} LETTER {letter}")
    except KeyError:
        return SYMBOLS.get(name, "")
