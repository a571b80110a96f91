"""Lesson 0: what the reader is invited to try."""


def claim_the_critic_misreads_not_bad(points):
    assert sum(points.get(word, 0) for word in ["not", "bad", "at", "all"]) < 0
