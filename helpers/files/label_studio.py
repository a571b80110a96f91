"""Label Studio's exports. Full JSON has a record for each task; JSON-MIN and CSV one for each annotation."""

import re
from collections.abc import Iterable
from typing import Any

from helpers.files.summaries import caution

BOOKKEEPING = {"id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement"}
TEXT_FIELD = "to_name"  # says which of a task's texts a span is in
_PATH = re.compile(r"/data/(?:upload|local-files)/.+|(?:s3|gs|azure-blob|https?)://\S+\.txt")


def task_answers(task: dict[str, Any], place: str) -> dict[str, list[Any]] | None:
    """What was given to each control of the form, or None if nobody has. Predictions are ignored."""
    try:
        done = task.get("annotations") or task.get("completions") or []
        done = [each for each in done if not each.get("was_cancelled")]
        answers = [_answers(each) for each in [each for each in done if each.get("ground_truth")] or done]
    except (AttributeError, KeyError, TypeError):
        raise ValueError(f"{place}: not a Label Studio annotation. Export it as JSON.") from None
    if any(each != answers[0] for each in answers):
        raise ValueError(f"{place}: its annotations disagree. Keep one, or mark one as ground truth.")
    return answers[0] if answers else None


def _answers(annotation: dict[str, Any]) -> dict[str, list[Any]]:
    answers: dict[str, list[Any]] = {}
    for result in annotation["result"]:
        match value := result.get("value"):
            case {"labels": _}:
                value[TEXT_FIELD] = result.get(TEXT_FIELD)
                found = [value]
            case {"choices": [_, *_] as choices}:
                found = choices
            case {"taxonomy": paths}:
                found = [" > ".join(path) for path in paths]
            case {"rating": stars}:
                found = [stars]
            case _:  # a relation, or a remark
                continue
        answers.setdefault(result.get("from_name", "label"), []).extend(found)
    for found in answers.values():
        found.sort(key=lambda each: each["start"] if isinstance(each, dict) else each)
    return answers


def repeated_tasks(annotations: Iterable[tuple[str, Any, Any]], name: str) -> list[str]:
    """Given each row's place, task and answer, the places of those that only agree with an earlier row."""
    first: dict[str, tuple[str, Any]] = {}
    repeats = []
    for place, task, answer in annotations:
        earlier, its_answer = first.setdefault(str(task), (place, answer))
        if task not in ("", None) and earlier != place:
            if answer != its_answer:
                raise ValueError(
                    f"{name}, {earlier} and {place}: the annotations of task {task} disagree. "
                    "Keep one, or mark one as ground truth and export as JSON."
                )
            repeats.append(place)
    return repeats


def path_notes(texts: list[str], name: str) -> list[str]:
    """An export holds only the path of a text that was imported as a file."""
    paths = list(filter(_PATH.fullmatch, texts))
    if 2 * len(paths) > len(texts):
        raise ValueError(
            f"{name} holds the paths of its texts, such as {paths[0]}, and not the texts. "
            "Label Studio exports uploaded files so. Replace each path with that file's text."
        )
    return caution("Some texts are only the path of a file", paths)
