"""The logic behind the notebooks in analysis/. A module with `SECTIONS` is the report of one study."""
