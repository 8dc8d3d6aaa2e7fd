"""The sections of analysis/thesis.ipynb, as functions of a report."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("thesis")
