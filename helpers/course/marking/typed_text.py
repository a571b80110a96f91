"""A learner's Markdown, made safe to show. The Formgrader would run a script in it as the teacher."""

import re
from hashlib import sha256
from typing import Any
from urllib.parse import unquote

_BASE64 = r"[A-Za-z0-9+/=\n]*"
_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_PASTED = rf"\((?:attachment:\w+|data:(?:{'|'.join(_KINDS)});base64,{_BASE64})\)"
_COMMANDS = "href|require|style|class|cssId|unicode|mmlToken|bbox"
# A tag, a link or an image from elsewhere, MathJax's commands that can make one, and a diagram's script.
_ACTIVE = re.compile(rf"<(?=[A-Za-z/!?])|\](?=[(:])(?!{_PASTED})|\\(?={_COMMANDS})|mer(?=maid)")


def as_text(markdown: str) -> str:
    """Tables, formulas and pasted pictures still work. A zero-width space leaves the rest as it was typed."""
    return _ACTIVE.sub("\\g<0>\u200b", markdown)


def with_pictures(markdown: str, attachments: dict[str, Any]) -> tuple[str, dict[str, dict[str, str]]]:
    """Only plain pictures are kept, such as a photograph of working. Each gets a name of its own."""
    pictures = {}

    def renamed(link: re.Match[str]) -> str:
        forms = attachments.get(link[1], attachments.get(unquote(link[1])))
        for kind, data in forms.items() if isinstance(forms, dict) else ():
            if kind in _KINDS and isinstance(data, str) and re.fullmatch(_BASE64, data):
                pictures[name := sha256(data.encode()).hexdigest()[:12]] = {kind: data}
                return f"(attachment:{name})"
        return " (a picture that the notebook does not hold)"

    return re.sub(r'\(attachment:(.*?)(?: "[^"\n]*")?\)', renamed, markdown), pictures
