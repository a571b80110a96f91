import copy
import pickle

import pytest

from helpers.files import read_documents, read_documents_with_summary
from helpers.files.advice import AdviceError, spelt


def loudly(argument):
    return f"<{argument.name} {argument.literal}>"


def test_only_the_advice_is_respelt_and_never_the_users_own_words(tmp_path):
    (file := tmp_path / "label={}.csv").write_text("text=,{0}\na,b\nc,d\n")
    with pytest.raises(AdviceError) as caught:
        read_documents(file)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value)), copy.deepcopy(caught.value)):
        said = spelt(error, loudly)
        assert "label={}.csv" in said and "'text=', '{0}'" in said
        assert '<text "...">' in said and "<label False>" in said and 'text="..."' in str(error)


def test_a_summarys_notes_are_respelt_too(tmp_path):
    (file := tmp_path / "a.csv").write_bytes("text,label\nperché,NA\nb,c\n".encode("cp1252"))
    _, summary = read_documents_with_summary(file)
    assert '<unlabelled ["NA"]>' in spelt(summary, loudly) and '<encoding "...">' in spelt(summary, loudly)
    assert 'unlabelled=["NA"]' in repr(summary)
