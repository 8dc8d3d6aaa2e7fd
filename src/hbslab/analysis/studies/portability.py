"""The sections of analysis/portability.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("portability")
