"""JSON Lines and JSON arrays as flat records, with Label Studio's nesting undone."""

import json
import re
from typing import Any, NamedTuple

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_BETWEEN = re.compile(r"[\s,]*")


class Record(NamedTuple):
    place: str
    fields: dict[str, Any]
    annotated: bool = True


def json_records(content: str, name: str) -> tuple[list[Record], str]:
    """The records, each with its line, and the name of the format."""
    in_array = content.lstrip().startswith("[")
    content = content.rstrip()
    if in_array and not content.endswith("]"):
        raise ValueError(f"{name} opens a JSON list and never closes it. Export it again.")
    position, end = (content.index("[") + 1, len(content) - 1) if in_array else (0, len(content))
    records: list[Record] = []
    line, counted, decoder = 1, 0, json.JSONDecoder(parse_float=_number)
    kind = "JSON" if in_array else "JSON Lines"
    while (gap := _BETWEEN.match(content, position)) and (start := gap.end()) < end:
        line, counted = line + content.count("\n", counted, start), start
        place = f"line {line}, record {len(records) + 1}" if in_array else f"line {line}"
        try:
            fields, position = decoder.raw_decode(content, start)
        except (ValueError, RecursionError) as problem:
            raise ValueError(f"{name}, {place}: not valid JSON ({problem}). Mend or remove it.") from None
        if not isinstance(fields, dict):
            raise ValueError(f'{name}, {place}: expected a record, such as {{"text": ...}}.')
        if isinstance(fields.get("id"), int | str):
            place += f" (id {fields['id']})"
        if isinstance(fields.get("data"), dict) and fields.keys() & {"annotations", "completions"}:
            kind = "Label Studio"
            records.append(_task(fields, place, name))
            continue
        if "text" not in fields and isinstance(fields.get("data"), str) and "label" in fields:
            fields["text"] = fields.pop("data")  # as some versions of doccano call it
        records.append(Record(place, fields))
    return records, kind


def _number(spelt: str) -> float:
    """pandas writes 12 as 12.0 in a column that has gaps."""
    return int(number) if (number := float(spelt)).is_integer() else number


def _task(task: dict[str, Any], place: str, name: str) -> Record:
    """A task's data, with a field for each control of the labelling form. Predictions are ignored."""
    try:
        done = task.get("annotations") or task.get("completions") or []
        done = [each for each in done if not each.get("was_cancelled")]
        answers = [_answers(each) for each in [each for each in done if each.get("ground_truth")] or done]
    except (AttributeError, KeyError, TypeError):
        raise ValueError(f"{name}, {place}: not a Label Studio annotation. Export it as JSON.") from None
    if any(each != answers[0] for each in answers):
        raise ValueError(f"{name}, {place}: its annotations disagree. Keep one, or mark one as ground truth.")
    return Record(place, task["data"] | (answers[0] if answers else {}), annotated=bool(answers))


def _answers(annotation: dict[str, Any]) -> dict[str, list[Any]]:
    answers: dict[str, list[Any]] = {}
    for result in annotation["result"]:
        value = result.get("value", {})  # a relation has none
        if found := [value] if "labels" in value else value.get("choices"):
            answers.setdefault(result.get("from_name", "label"), []).extend(found)
    for found in answers.values():
        found.sort(key=lambda each: each["start"] if isinstance(each, dict) else each)
    return answers
