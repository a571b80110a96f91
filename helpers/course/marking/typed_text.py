"""A learner's Markdown, made safe to show. The Formgrader would run a script in it as the teacher."""

import re
from typing import Any

_BASE64 = r"[A-Za-z0-9+/=\n]*"
_KINDS = ("image/png", "image/jpeg", "image/gif")
_PASTED = rf"\((?:attachment:[\w.%-]+|data:(?:{'|'.join(_KINDS)});base64,{_BASE64})\)"
# A tag, a link or an image from elsewhere, and MathJax's commands that can make one.
_ACTIVE = re.compile(
    rf"<(?=[A-Za-z/!?])|\](?=[(:])(?!{_PASTED})|\\(?=href|require|style|class|cssId|unicode|mmlToken|bbox)"
)


def as_text(markdown: str) -> str:
    """Tables, formulas and pasted pictures still work. A zero-width space leaves the rest as it was typed."""
    # nbconvert gives the name after a fence a meaning of its own.
    return re.sub(r"(?m)(```|~~~)[^`~\n]+$", r"\1", _ACTIVE.sub("\\g<0>\u200b", markdown))


def pictures(attachments: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Those of a cell's attachments that are plain pictures, such as a photograph of working on paper."""
    return {
        name: {kind: data}
        for name, forms in attachments.items()
        if isinstance(forms, dict)
        for kind in _KINDS
        if isinstance(data := forms.get(kind), str) and re.fullmatch(_BASE64, data)
    }
