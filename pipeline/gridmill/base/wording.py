"""An option is a flag on the command line and a keyword in Python. Messages are written with flags, and
this module rewrites them for Python callers.
"""

import re
from collections import defaultdict
from typing import get_args

SHORT_FLAGS = {"n": "-n", "out": "-o"}
FLAG = re.compile(r"(?<![^\s(])(--[a-z][a-z-]*|-[no])(?![\w-])")
FLAG_AND_VALUE = re.compile(rf"{FLAG.pattern}(?: ('[^']*'|[\w-]+|\.(?= )))?")
VERBS = ("cannot", "is", "was", "needs")  # a flag before one of these is the subject of its sentence

OPTION_TYPES: defaultdict[str, list[object]] = defaultdict(list, id=[int])
"""The annotations of every option declared so far, by name. Only these names are ever rewritten."""


def flag_of(name: str) -> str:
    return SHORT_FLAGS.get(name) or "--" + name.replace("_", "-")


def with_keywords(message: str) -> str:
    """The message with each flag as a keyword argument: `--max-nodes 5` becomes `max_nodes=5`."""
    return FLAG_AND_VALUE.sub(_as_keyword, message)


def _as_keyword(match: re.Match[str]) -> str:
    flag, word = match[1], match[2] or ""
    name = "out" if flag == "-o" else flag.lstrip("-").replace("-", "_")
    rest = f" {word}" * bool(word)
    if name.startswith("no_") and name[3:] in OPTION_TYPES:
        return f"{name[3:]}=False{rest}"
    if not (types := OPTION_TYPES.get(name)):
        return match[0]
    if word in VERBS:
        return name + rest
    if bool in types:
        return f"{name}=True{rest}"
    if word.isdigit() or word.startswith("'"):
        return f"{name}={word}"
    if word[:1].isdigit() or word == "." or any(word in get_args(kind) for kind in types):
        return f"{name}={word!r}"
    return f"`{name}`{rest}"
