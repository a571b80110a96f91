"""What a teacher should look at. No flag changes a mark."""

from typing import NamedTuple

# In the order of the list, each with what it means for the marks.
FLAGS = {
    "not marked": "The marker itself failed on these files.",
    "no notebook": "These have no marks, and are left out of the platform's sheet.",
    "another lab's file": "These have no marks, and are left out of the platform's sheet.",
    "several files": "One notebook was marked. Every file is in handed-in/.",
    "resubmitted": "The latest file counts. Your marks stay wherever the answer did not change.",
    "late": "Nothing was taken off.",
    "practice copy": "Their questions are shown as they had them, so your model answers have other numbers.",
    "answer not placed": "Look in the Formgrader, which shows every cell of theirs, and in handed-in/.",
    "passed in their notebook": "Your seed's cases, or a fresh start, gave less than they last saw.",
    "forbidden import": "The tasks earned their points all the same. Change them in the Formgrader.",
    "file access": "The code reaches for files, the system, the network or the checks.",
    "near-identical": "Short answers can be alike by chance. Read them before you conclude anything.",
    "not yet marked": "These count as 0 until you mark them in the Formgrader.",
}


class Flag(NamedTuple):
    kind: str  # one of FLAGS
    detail: str
