"""Lesson 17's tagger of Bangla parts of speech, on the same folds and seeds, with the default encoder."""

from scripts.recorded import record
from scripts.recorded.characters import on_real_bangla

if __name__ == "__main__":
    record("pretrained_bangla", on_real_bangla({"pretrained": {"pretrained": True}}))
