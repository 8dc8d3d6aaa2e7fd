"""The sections of analysis/thesis.ipynb, as functions of a report."""

from hbslab.analysis.notebooks import sections

# The first release offered these. The notebook takes its variants from the results.
BASELINE, PROFILED, FASTEST = "base", "base-ref", "keccak-buf:rounds=3"

__getattr__ = sections("thesis")
