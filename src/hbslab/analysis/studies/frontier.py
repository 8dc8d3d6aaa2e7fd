"""The sections of analysis/frontier.ipynb, as functions of a report."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("frontier")
