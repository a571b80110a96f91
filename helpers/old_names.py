"""Modules that have moved. An old name imports the very same module, so kept notebooks and pickles work."""

from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec

MOVED = {
    "helpers.course.cli": "publius.cli",
    "helpers.course.installation": "helpers.launch.installation",
    "helpers.course.workspace": "publius.learners_folder",
    "helpers.datasets.documents": "helpers.files.documents",
    "helpers.datasets.exports": "helpers.files.exports",
    "helpers.datasets.json_records": "helpers.files.json_records",
    "helpers.datasets.sentence": "helpers.sentence",
    "helpers.datasets.summaries": "helpers.files.summaries",
    "helpers.datasets.table_headers": "helpers.files.table_headers",
    "helpers.datasets.tables": "helpers.files.tables",
    "helpers.datasets.tag_columns": "helpers.files.tag_columns",
    "helpers.datasets.tag_offsets": "helpers.files.tag_offsets",
    "helpers.datasets.tag_records": "helpers.files.tag_records",
    "helpers.datasets.tagged": "helpers.files.tagged",
    "helpers.datasets.user_files": "helpers.files.user_files",
}

# What Python finds under an old name. The first branch serves `python -m`.
_FORWARDER = """
import importlib, runpy, sys
if __name__ == "__main__":
    runpy.run_module({new!r}, run_name="__main__")
else:
    sys.modules[__name__] = importlib.import_module({new!r})
"""


class OldNames(MetaPathFinder, InspectLoader):
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in MOVED else None

    def get_source(self, fullname: str) -> str:
        return _FORWARDER.format(new=MOVED[fullname])
