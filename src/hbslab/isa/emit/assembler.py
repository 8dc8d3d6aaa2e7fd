"""hbs_macros.inc: a variant's instructions as macros for the stock assembler."""

from hbslab.isa.model import REGISTER_OPERANDS, Instruction, Variant
from hbslab.isa.platform import REGISTER_NAMES


def _macro(instruction: Instruction) -> list[str]:
    terms = [f"{instruction.match:#010x}"]
    lines = [
        f".macro {instruction.mnemonic} {', '.join(f'{each.name}:req' for each in instruction.operands)}"
    ]
    for operand in instruction.operands:
        name = operand.name
        if name in REGISTER_OPERANDS:
            terms.append(f"(.Lhbs_\\{name} << {operand.low})")
        else:
            lines.append(f"  .if (\\{name}) < {operand.minimum} || (\\{name}) > {operand.maximum}")
            lines.append(
                f'  .error "{instruction.mnemonic}: {name} must be {operand.minimum} to {operand.maximum}"'
            )
            lines.append("  .endif")
            terms.append(f"((\\{name}) << {operand.low})")
    return [*lines, f"  .insn 4, {' | '.join(terms)}", ".endm", ""]


def assembler_macros(variant: Variant) -> str:
    lines = [
        f"/* Generated from {variant.source.name} for the variant {variant.label}. Do not edit. */",
        ".ifndef .Lhbs_x0",
        ".set .Lhbs_fp, 8",
    ]
    for number, name in enumerate(REGISTER_NAMES):
        lines.append(f".set .Lhbs_x{number}, {number}; .set .Lhbs_{name}, {number}")
    lines.append("")
    for instruction in variant.instructions:
        lines += _macro(instruction)
    return "\n".join([*lines, ".endif", ""])
