import subprocess
import sys
import unicodedata
from collections import Counter, defaultdict

import pytest
from needs import required

from helpers.datasets import corpora, corpus_store
from helpers.spans import score


def need(name):
    required(f"{name}: run `publius data`", not corpora.missing([name]))


def test_importing_the_loaders_does_not_import_nltk():
    code = "import sys, helpers.datasets.corpora; print('nltk' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_reviews_fall_in_the_ten_balanced_folds_of_their_readme():
    need("movie_reviews")
    reviews = corpora.movie_reviews()
    sizes = reviews.groupby(["fold", "label"]).size().to_dict()
    assert sizes == {(fold, label): 100 for fold in range(1, 11) for label in ("neg", "pos")}
    example = reviews.set_index("name").loc["cv114_19501.txt"]
    assert (example["label"], example["fold"]) == ("neg", 2)


def test_sentences_are_balanced_and_keep_their_accents():
    need("sentence_polarity")
    sentences = corpora.sentence_polarity()
    assert sentences["label"].value_counts().to_dict() == {"neg": 5331, "pos": 5331}
    assert sentences["text"].str.contains("clichés").any()


def test_reuters_keeps_eight_topics_in_both_splits():
    need("reuters")
    stories = corpora.reuters()
    assert stories.groupby("split")["label"].nunique().to_dict() == {"test": 8, "train": 8}
    assert stories["label"].value_counts().head(2).to_dict() == {"earn": 3923, "acq": 2292}


def test_questions_have_coarse_labels_and_no_label_in_their_text():
    need("qc")
    questions = corpora.questions()
    assert questions["split"].value_counts().to_dict() == {"train": 5452, "test": 500}
    assert set(questions["label"]) == {"ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM"}
    assert questions["text"][0].startswith("How did")


def test_every_named_language_has_paragraphs_and_no_article_headings():
    need("udhr2")
    languages = [*corpus_store.CATALOGUE["languages"], "tam"]
    paragraphs = corpora.udhr(languages)
    assert list(paragraphs["label"].unique()) == languages
    assert paragraphs["label"].value_counts().min() >= 45
    assert not paragraphs["text"].str.fullmatch(r"Articolo \d+").any()
    assert all(unicodedata.is_normalized("NFC", text) for text in paragraphs["text"])
    with pytest.raises(ValueError, match="Unknown language 'Klingon'"):
        corpora.udhr(["Klingon"])


def test_the_lexicon_holds_signed_words_and_no_comments():
    need("opinion_lexicon")
    lexicon = corpora.opinion_lexicon()
    assert [lexicon.get(word) for word in ("good", "naïve", "envious", ";")] == [1, -1, None, None]


def test_the_chunking_baseline_is_the_published_one():
    need("conll2000")
    train, dev, test = corpora.conll2000()
    assert (len(train), len(dev), len(test)) == (8436, 500, 2012)
    counts = defaultdict(Counter)
    for sentence in train + dev:
        for pos, tag in zip(sentence.features, sentence.tags, strict=True):
            counts[pos][tag] += 1
    predicted = [[counts[pos].most_common(1)[0][0] for pos in sentence.features] for sentence in test]
    result = score([sentence.tags for sentence in test], predicted, strict=False)
    assert [round(100 * each, 2) for each in (result.precision, result.recall, result.f1)] == [
        72.58,
        82.14,
        77.07,
    ]


def test_spanish_keeps_its_accents_and_its_longest_sentence():
    need("conll2002")
    spanish = corpora.conll2002()
    assert list(map(len, spanish)) == [8323, 1915, 1517]
    assert max(len(sentence.tokens) for sentence in spanish.train) == 1238
    assert any("España" in sentence.tokens for sentence in spanish.test)


def test_bangla_keeps_its_faulty_tags():
    need("indian")
    sentences = corpora.bangla_pos()
    assert len(sentences) == 896
    assert {"", "NN", "NN:?"} <= {tag for sentence in sentences for tag in sentence.tags}
