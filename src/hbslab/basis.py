"""What kind of number a result, a figure or a table shows."""

from collections.abc import Iterable
from enum import Enum


class Basis(Enum):
    RTL = "cycles measured on RTL"
    MODEL = "cycles from Spike's timing model"
    UNVERIFIED = "unverified cycles from Spike's timing model, for an extension without RTL"
    SYNTHESIS = "synthesis estimates"
    ENERGY = "energy estimates from netlist toggles, without wires"
    FIT = "a model fitted to simulated runs"
    DERIVED = "values derived by calculation"
    HOST = "counts from the host build of the kernels"
    PUBLISHED = "published figures"

    @property
    def key(self) -> str:
        """How JSON and CSV spell it."""
        return self.name.lower()


def describe(basis: Basis | Iterable[Basis]) -> str:
    """Returns the sentence that ends a caption."""
    chosen = {basis} if isinstance(basis, Basis) else set(basis)
    return f"Source: {'; '.join(member.value for member in Basis if member in chosen)}." if chosen else ""
