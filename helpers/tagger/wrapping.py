"""Telling the line breaks that a margin forced from those that the writer meant."""

from itertools import groupby, pairwise

import regex

from helpers.tagger.sentence_ends import SentenceEnds

NARROWEST, WIDEST = 25, 200  # margins, in characters
RAGGED = 0.15  # of the margin: a line in a proportional font, or in Bangla, is not measured in characters
MANY_LINES = 50
LONGEST_WORD = 20
MOSTLY, NEARLY_ALL = 0.75, 0.95
MOST_CHARACTERS_TO_A_STOP = 500
_LINE = regex.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


def unwrapped(text: str, ends: SentenceEnds) -> str:
    """The text with spaces in place of its forced line breaks, so that no character moves."""
    if "\n" not in text and "\r" not in text:
        return text
    lines = _LINE.findall(text)
    if joined := _joined(lines, ends):
        return joined
    # Wrapped paragraphs may stand among lists or tables, which hide their margin.
    paragraphs = (list(group) for _, group in groupby(lines, str.isspace))
    return "".join(_joined(each, ends) or "".join(each) for each in paragraphs)


def _joined(typed: list[str], ends: SentenceEnds) -> str | None:
    """None unless this is prose, in which most lines that stop in mid-sentence have reached one margin."""
    lines = [line.rstrip() for line in typed]
    lengths = sorted(len(line) for line in lines if line)
    if len(lengths) < 2 or not NARROWEST <= (margin := lengths[len(lengths) * 9 // 10]) <= WIDEST:
        return None
    margin = max(length for length in lengths if length <= (1 + RAGGED) * margin)  # a long link is no guide
    closed, stops = list(map(ends.closes, lines)), sum(map(ends.count, lines))
    if not any(closed) or stops * MOST_CHARACTERS_TO_A_STOP < sum(lengths):
        return None
    next_words = {
        at: following.split()[0][:LONGEST_WORD]
        for at, (line, following) in enumerate(pairwise(lines))
        if line and following and not closed[at]
    }
    # A few messages of like length look like a ragged margin. Capitals, or many lines, tell the two apart.
    mid_sentence = sum(map(str.islower, next_words.values())) > len(next_words) / 2 and not lines[0].islower()
    reach = (1 - RAGGED) * margin if mid_sentence or len(next_words) >= MANY_LINES else margin
    forced = {at for at, word in next_words.items() if reach - len(word) <= len(lines[at]) <= margin}
    # Messages have their stops at the ends of lines, and wrapped prose has them anywhere.
    share = MOSTLY if mid_sentence or 2 * sum(closed) < stops else NEARLY_ALL
    # The longest line reaches the margin whatever it is. So another must too, or a sentence clearly go on.
    going_on = [next_words[at] for at in forced if not next_words[at].istitle()]
    if len(forced) < share * len(next_words) or not (len(going_on) > 1 or any(map(str.islower, going_on))):
        return None
    return "".join(lines[at].ljust(len(line)) if at in forced else line for at, line in enumerate(typed))
