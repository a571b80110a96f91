"""A classifier as one file: a NumPy archive of its weights, and a JSON description of the rest."""

from dataclasses import asdict, fields
from typing import Any

import numpy as np

from helpers.classifier.features import Counts, Vectors
from helpers.classifier.linear import LinearModel
from helpers.files.model_files import open_model, save_model
from helpers.files.user_files import FilePath, existing

FORMAT_VERSION = 1


def save(model: LinearModel, about: dict[str, Any], path: FilePath) -> None:
    arrays = {"bias": model.bias, "head_start": model.head_start}
    described = []
    for number, (features, weights) in enumerate(zip(model.features, model.weights, strict=True)):
        values = {each.name: getattr(features, each.name) for each in fields(features)}
        arrays[f"weights {number}"], arrays[f"scale {number}"] = weights, values.pop("scale", np.ones(0))
        described.append(
            {"encoder": values["encoder"] | {"device": "cpu"}} if "encoder" in values else values
        )
    description = {"kind": "classifier", "format_version": FORMAT_VERSION, "features": described, **about}
    description |= {"classes": model.classes_, "several": model.several, "never_none": model.never_none}
    save_model(path, description, arrays)


def load(path: FilePath, encoder: str | None, device: str) -> tuple[LinearModel, dict[str, Any]]:
    with open_model(path, "classifier", FORMAT_VERSION) as (about, arrays):
        features: list[Counts | Vectors] = [
            Vectors(**values) if "encoder" in values else Counts(**values, scale=arrays[f"scale {number}"])
            for number, values in enumerate(about["features"])
        ]
        weights = [arrays[f"weights {number}"] for number in range(len(features))]
        flags = about["several"], about["never_none"]
        model = LinearModel(about["classes"], features, weights, arrays["bias"], arrays["head_start"], *flags)
    vectors = [each for each in features if isinstance(each, Vectors)]
    if encoder and not vectors:
        raise ValueError(
            f"{existing(path).name} was trained with no pretrained encoder, so it cannot use one."
        )
    for each in vectors:
        each.encoder = asdict(each.frozen().found_again(existing(path).name, encoder, device))
    return model, about
