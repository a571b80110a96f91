"""What a check concludes, and how a notebook shows it."""

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from helpers.visuals.markup import Html

_LOOKS = {"blank": ("○", "plain"), "right": ("✓", "good"), "wrong": ("✗", "bad")}


class Verdict(NamedTuple):
    """The first line of the message is prose. Any further lines are evidence, laid out as code is."""

    status: Literal["blank", "right", "wrong"]
    message: str


class TieredVerdict(Verdict):
    """A verdict that earns this share of its task's points."""

    share: float = 0


NOT_ATTEMPTED = Verdict(
    "blank", "Not attempted yet. Replace each ... with your answer, and run the cell again."
)


def shown(verdict: Verdict) -> "Html":
    from helpers.visuals.markup import note  # here, so that the judging process need not load the charts

    sign, tone = _LOOKS[verdict.status]
    prose, _, evidence = verdict.message.partition("\n")
    return note(f"{sign} {prose}", tone, evidence)
