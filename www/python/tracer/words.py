"""Text for people, as the JSON of the core's `Msg`."""

from typing import Any

Msg = dict[str, Any]

LONGEST_ARGUMENT = 2000


def verbatim(text: object) -> Msg:
    """Text that is shown as it is. Lone surrogates, which JSON's readers refuse, become `?`."""
    return {"msgid": well_formed(str(text)[:LONGEST_ARGUMENT]), "args": [], "form": "verbatim"}


def well_formed(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def msg(template: str, *args: object) -> Msg:
    """`template` is always a string literal, so that the build can gather it. An argument may be a `Msg`."""
    filled = [arg if isinstance(arg, dict) and "msgid" in arg else verbatim(arg) for arg in args]
    return {"msgid": template, "args": filled, "form": "marked"}
