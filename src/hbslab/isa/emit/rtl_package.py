"""hbs_isa_pkg: a variant's decoder, with its issue-time checks, and the constants of the system."""

from collections.abc import Sequence

from hbslab.isa import platform
from hbslab.isa.expression import Expression, FixedBits
from hbslab.isa.model import Instruction, Variant, camel_case

DEFAULT_PORT_BITS = 32
_REGISTERS = {"rs1", "rs2"}


def port_bits(variant: Variant) -> int:
    """Returns the width of the unit's own memory port."""
    return variant.hardware_values.get("mem", DEFAULT_PORT_BITS)


def port_groups(variant: Variant) -> tuple[str, ...]:
    return variant.rtl.ports if variant.rtl else ()


def _bit(value: object) -> str:
    return f"1'b{int(bool(value))}"


def _constants(variant: Variant, ram_base: int) -> list[str]:
    address_bits = platform.RAM_BYTES.bit_length() - 1
    banks = port_bits(variant) // 32
    return [
        f"localparam logic [31:0] RamBase = 32'h{ram_base:08x};",
        f"localparam int unsigned RamAddressBits = {address_bits};",
        f"localparam logic [31:0] DeviceBase = 32'h{platform.DEVICE_BASE:08x};",
        f"localparam int unsigned Banks = {banks};",
        "localparam int unsigned BankRowBits = RamAddressBits - 2 - $clog2(Banks);",
        f"localparam int unsigned StateWords = {max(variant.state_words, 1)};",
        f"localparam bit WithZbb = {_bit(variant.has_zbb)};",
        f"localparam bit WithDevice = {_bit('device' in port_groups(variant))};",
    ]


def _operations(variant: Variant) -> list[str]:
    shared = variant.module_instructions
    names = [f"Op{camel_case(each.mnemonic)}" for each in shared] or ["OpNone"]
    width = max((len(names) - 1).bit_length(), 1)
    members = ",\n  ".join(f"  {name}" for name in names)
    lines = [f"typedef enum logic [{width - 1}:0] {{", members, "} op_e;", ""]
    for each in shared:
        lines.append(f"localparam bit Has{camel_case(each.mnemonic)} = {_bit(each in variant.instructions)};")
    for each in shared:
        for field in each.immediates:
            lines += [
                "",
                f"function automatic logic [{field.width - 1}:0] {each.identifier}_{field.name}"
                "(logic [31:0] instr);",
                f"  return instr[{field.high}:{field.low}];",
                "endfunction",
            ]
    return lines


def _spelling(variant: Variant, instruction: Instruction) -> dict[str, str]:
    spelling = {name: f"32'd{value}" for name, value in variant.hardware_values.items()}
    for operand in instruction.inputs:
        field = f"instr[{operand.high}:{operand.low}]"
        spelling[operand.name] = operand.name if operand.is_register else field
    return spelling


def _condition(variant: Variant, instruction: Instruction, guard: Expression) -> str:
    return guard.condition("systemverilog", _spelling(variant, instruction))


def _results(variant: Variant) -> list[str]:
    """Returns a function for each instruction that has a `result`."""
    return [
        line
        for each in variant.instructions
        if each.result
        for line in (
            "",
            f"// {each.result.text}",
            f"function automatic logic [31:0] result_of_{each.identifier}"
            "(logic [31:0] instr, logic [31:0] rs1, logic [31:0] rs2);",
            f"  return {each.result.render('systemverilog', _spelling(variant, each))};",
            "endfunction",
        )
    ]


def _matches(instruction: Instruction) -> str:
    return f"(instr & 32'h{instruction.mask:08x}) == 32'h{instruction.match:08x}"


def _decode_one(variant: Variant, instruction: Instruction) -> list[str]:
    lines = [
        f"if ({_matches(instruction)}) begin",
        f"  result.op = Op{camel_case(instruction.mnemonic)};",
        f"  result.multi_cycle = {_bit(variant.is_multi_cycle(instruction))};",
        f"  result.waits = {_bit(variant.waits_for_unit(instruction))};",
        "  result.legal = 1'b1;",
    ]
    for guard in instruction.guards:
        if not guard.names & _REGISTERS:
            lines += [f"  // {guard.text}", f"  result.legal &= {_condition(variant, instruction, guard)};"]
    if instruction.writes_rd:
        lines.append("  result.writes_rd = result.legal;")
    return [*lines, "end"]


def _register_checks(
    variant: Variant, field: str, instructions: Sequence[Instruction], ram_base: int
) -> list[str]:
    """Clears a field if one of these instructions has a value in rs1 or rs2 that it refuses.

    Those values come straight from the multiplier, so this sets the clock. Each check is made once and last,
    and all that fix single bits share one comparison, under masks that the instruction word gives early.
    """
    masks: list[str] = []
    users: dict[tuple[str, str], list[Instruction]] = {}
    for instruction in instructions:
        for guard in instruction.guards_at(ram_base):
            for part in guard.split() if guard.names & _REGISTERS else []:
                if isinstance(part, Expression):
                    check = _condition(variant, instruction, part)
                elif part.name in _REGISTERS:
                    masks += _mask_lines(instruction, part)
                    continue
                else:
                    check = _condition(variant, instruction, guard)
                users.setdefault((check, guard.text), []).append(instruction)
    lines = []
    for (check, text), concerned in users.items():
        lines += [f"// {text}", f"result.{field} &= !({' || '.join(map(_matches, concerned))}) || {check};"]
    if masks:
        comparison = f"result.{field} &= (({{rs2, rs1}} & zeros) | (~{{rs2, rs1}} & ones)) == '0;"
        block = ["logic [63:0] zeros, ones;", "{zeros, ones} = '0;", *masks, comparison]
        lines += ["begin", *(f"  {line}" for line in block), "end"]
    return lines


def _mask_lines(instruction: Instruction, fixed: FixedBits) -> list[str]:
    shift = 32 * (fixed.name == "rs2")
    masks = {"zeros": fixed.mask & ~fixed.value, "ones": fixed.value}
    return [
        f"if ({_matches(instruction)}) {name} |= 64'h{mask << shift:016x};"
        for name, mask in masks.items()
        if mask
    ]


def _decoder(variant: Variant, ram_base: int) -> list[str]:
    cases = [line for instruction in variant.instructions for line in _decode_one(variant, instruction)]
    cases += _register_checks(variant, "legal", variant.instructions, ram_base)
    writers = [each for each in variant.instructions if each.writes_rd]
    cases += _register_checks(variant, "writes_rd", writers, ram_base)
    return [
        "typedef struct packed {",
        "  logic legal;",
        "  op_e  op;",
        "  logic writes_rd;  // Never without legal",
        "  logic multi_cycle;",
        "  logic waits;  // For the unit's background work",
        "} decoded_t;",
        "",
        "function automatic decoded_t decode(logic [31:0] instr, logic [31:0] rs1, logic [31:0] rs2);",
        "  decoded_t result;",
        "  result = '0;",
        *(f"  {line}" for line in cases),
        "  return result;",
        "endfunction",
    ]


def rtl_package(variant: Variant, ram_base: int = platform.RAM_BASE) -> str:
    """Returns the package. It depends on the hardware alone, so variants that differ in software share it."""
    body = [*_constants(variant, ram_base), "", *_operations(variant), ""]
    body += [*_decoder(variant, ram_base), *_results(variant)]
    lines = [
        f"// Generated by hbslab from {variant.source.name}. Do not edit.",
        "package hbs_isa_pkg;",
        *(f"  {line}".rstrip() for line in body),
        "endpackage",
    ]
    return "\n".join(lines) + "\n"
