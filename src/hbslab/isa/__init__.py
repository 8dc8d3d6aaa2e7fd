"""The one description of every instruction and variant, and the generators that work from it."""

from hbslab.isa.catalog import Catalog, load_catalog, resolve_variant
from hbslab.isa.model import Instruction, Variant

__all__ = ["Catalog", "Instruction", "Variant", "load_catalog", "resolve_variant"]
