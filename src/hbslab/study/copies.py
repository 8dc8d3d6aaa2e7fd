"""The files of a user's copy of a built-in study."""

import json
import re

from hbslab.parsing import choose
from hbslab.paths import data_root
from hbslab.study.definition import built_in_studies

STUDY_FILE, NOTEBOOK_FILE = "study.toml", "report.ipynb"
_YOURS = f"""notebook = "{NOTEBOOK_FILE}"

# To add a design of yours, name its folder here, and its variant in `variants`. A group with its own list of
# variants takes no others. Published figures are in the format that docs/reports.md describes.
# extensions = ["../myext"]
# published = ["rival.toml"]
"""


def study_files(built_in: str, folder_name: str) -> dict[str, str]:
    """Returns the text of the study and of its notebook. The copy is named after its folder."""
    original = choose("study", built_in, built_in_studies())
    name = re.sub(r"[^\w-]+", "-", folder_name).strip("-")[:64] or original
    study = built_in_studies()[original].read_text(encoding="utf-8")
    study = re.sub(r"(?m)^(?=title = )", f'name = "{name}"\n', study, count=1)
    study = re.sub(r"(?m)^notebook = .*\n\n?", _YOURS + "\n", study)
    notebook = json.loads((data_root() / "analysis" / f"{original}.ipynb").read_bytes())
    opening = f'Report.open("results/{name}", study="{STUDY_FILE}")'
    for cell in notebook["cells"]:
        cell["source"] = [re.sub(r"Report\.open\(.*\)", opening, line) for line in cell["source"]]
    return {STUDY_FILE: study, NOTEBOOK_FILE: json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"}
