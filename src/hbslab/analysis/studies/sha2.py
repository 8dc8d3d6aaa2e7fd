"""The sections of analysis/sha2.ipynb, as functions of a report."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("sha2")
