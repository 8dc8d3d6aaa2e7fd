"""The sections of analysis/smartcard.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("smartcard")
