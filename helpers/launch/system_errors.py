"""Plain words for what commonly goes wrong on a learner's computer. start.py uses this before any install."""

import errno
import io
import sys

_CAUSES = {
    errno.ENOSPC: "the disk is full. Make some room, and try again.",
    errno.EDQUOT: "your share of the disk is full. Make some room, and try again.",
    errno.EROFS: "the folder is read-only. Use one that you can write to.",
    errno.EACCES: "it is read-only, or belongs to someone else. Use a folder that you can write to.",
}


def in_plain_words(error: OSError) -> str:
    if error.errno not in _CAUSES:
        return str(error)
    return _CAUSES[error.errno] + (f" ({error.filename})" if error.filename else "")


def print_any_path() -> None:
    """Windows gives a pipe or a file an encoding that has no Bangla. A message must not fail for that."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def is_busy(http_status: int) -> bool:
    """Whether a server's error may pass with time. Any other is a refusal."""
    return http_status == 429 or http_status >= 500


def certificate_advice(error: object) -> str:
    """A sentence, with a space before it, if a download failed for want of certificates."""
    if "CERTIFICATE_VERIFY_FAILED" not in str(error):
        return ""
    if sys.platform == "darwin":
        folder = "Python {}.{}".format(*sys.version_info)
        return (
            " The Python from python.org has no certificates until you double-click "
            f"“Install Certificates.command” in Applications/{folder}."
        )
    return " Python does not trust that site's certificate. Name your network's own in SSL_CERT_FILE."
