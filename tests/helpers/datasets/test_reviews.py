from helpers.datasets import italian_reviews


def test_four_glossed_reviews_of_each_kind():
    reviews = italian_reviews()
    assert list(reviews.columns) == ["text", "gloss", "label"]
    assert reviews["label"].value_counts().to_dict() == {"positive": 4, "negative": 4}
    assert reviews.notna().all(axis=None)


def test_accents_survive_loading():
    assert "è" in " ".join(italian_reviews()["text"]).split()
