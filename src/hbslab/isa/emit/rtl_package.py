"""hbs_isa_pkg: a variant's decoder, with its issue-time checks, and the constants of the system."""

from hbslab.isa import platform
from hbslab.isa.model import Instruction, Variant, camel_case

DEFAULT_PORT_BITS = 32


def port_bits(variant: Variant) -> int:
    """The width of the unit's own memory port."""
    return variant.hardware_values.get("mem", DEFAULT_PORT_BITS)


def port_groups(variant: Variant) -> tuple[str, ...]:
    return variant.rtl.ports if variant.rtl else ()


def _bit(value: object) -> str:
    return f"1'b{int(bool(value))}"


def _constants(variant: Variant) -> list[str]:
    address_bits = platform.RAM_BYTES.bit_length() - 1
    banks = port_bits(variant) // 32
    return [
        f"localparam logic [31:0] RamBase = 32'h{platform.RAM_BASE:08x};",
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
    lines = [
        f"typedef enum logic [{width - 1}:0] {{",
        ",\n  ".join(f"  {name}" for name in names),
        "} op_e;",
        "",
    ]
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


def _checks(variant: Variant, instruction: Instruction, *, on_registers: bool) -> dict[str, str]:
    """The guards that read rs1 or rs2, or the others: each one's SystemVerilog, and its text."""
    spelling = {name: f"32'd{value}" for name, value in variant.hardware_values.items()}
    for operand in instruction.inputs:
        spelling[operand.name] = (
            operand.name if operand.is_register else f"instr[{operand.high}:{operand.low}]"
        )
    return {
        f"{guard.render('systemverilog', spelling)} != 0": guard.text
        for guard in instruction.guards
        if bool(guard.names & {"rs1", "rs2"}) == on_registers
    }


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
    for check, text in _checks(variant, instruction, on_registers=False).items():
        lines += [f"  // {text}", f"  result.legal &= {check};"]
    if instruction.writes_rd:
        lines.append("  result.writes_rd = result.legal;")
    return [*lines, "end"]


def _register_checks(variant: Variant) -> list[str]:
    """Register values come straight from the multiplier, so each check on them is made once, and last."""
    users: dict[tuple[str, str], list[Instruction]] = {}
    for instruction in variant.instructions:
        for entry in _checks(variant, instruction, on_registers=True).items():
            users.setdefault(entry, []).append(instruction)
    lines = []
    for (check, text), instructions in users.items():
        lines.append(f"// {text}")
        writers = [each for each in instructions if each.writes_rd]
        for field, concerned in (("legal", instructions), ("writes_rd", writers)):
            if concerned:
                lines.append(f"result.{field} &= !({' || '.join(map(_matches, concerned))}) || {check};")
    return lines


def _decoder(variant: Variant) -> list[str]:
    cases = [line for instruction in variant.instructions for line in _decode_one(variant, instruction)]
    cases += _register_checks(variant)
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


def rtl_package(variant: Variant) -> str:
    """The text depends on the hardware alone, so variants that differ in software share a model."""
    body = [*_constants(variant), "", *_operations(variant), "", *_decoder(variant)]
    lines = [
        f"// Generated by hbslab from {variant.source.name}. Do not edit.",
        "package hbs_isa_pkg;",
        *(f"  {line}".rstrip() for line in body),
        "endpackage",
    ]
    return "\n".join(lines) + "\n"
