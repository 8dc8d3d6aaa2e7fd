#include "host/decode.h"

namespace hbs {
namespace {

struct Field {
  uint8_t shift, mask, offset;

  uint8_t of(uint32_t word) const { return uint8_t((word >> shift & mask) + offset); }
};

struct Row {
  uint32_t match, mask;
  InsnKind kind;
  bool needs_zbb;
  Field rd, rs1, rs2;
};

constexpr Row kRows[] = {
#define HBS_CORE_INSTRUCTION(handler, match, mask, kind, needs_zbb, ...) \
  {match, mask, InsnKind::kind, needs_zbb, __VA_ARGS__},
#include "host/core_instructions.inc"
#undef HBS_CORE_INSTRUCTION
};

// The core expands an illegal compressed word like a legal neighbour, and waits for the registers that the
// expansion's two source fields name.
Decoded decode_illegal(uint32_t word) {
  const auto bits = [word](unsigned high, unsigned low) { return word >> low & ((2u << (high - low)) - 1); };
  const auto reading = [word](uint32_t rs1, uint32_t rs2) {
    return Decoded{InsnKind::kIllegal, uint8_t(instruction_bytes(word)), 0, uint8_t(rs1), uint8_t(rs2)};
  };
  const uint32_t quadrant = bits(1, 0), function = bits(15, 13), base = 8 + bits(9, 7), sp = 2;
  if (quadrant == 3) return reading(bits(19, 15), bits(24, 20));
  if (quadrant == 0)
    return function == 0 ? reading(sp, 0) : reading(base, bits(11, 10) << 3 | bits(6, 6) << 2);
  if (quadrant == 1)
    return function == 3 ? reading(0, 0) : reading(base, bits(11, 11) ? 8 + bits(4, 2) : bits(6, 2));
  if (function == 0) return reading(bits(11, 7), bits(6, 2));
  return function == 4 ? reading(0, 0) : reading(sp, bits(6, 4) << 2);
}

}  // namespace

Decoded decode(uint32_t word, bool has_zbb) {
  for (const Row &row : kRows) {
    if ((word & row.mask) != row.match || (row.needs_zbb && !has_zbb)) continue;
    if (row.kind == InsnKind::kIllegal) break;
    return {row.kind, uint8_t(instruction_bytes(word)), row.rd.of(word), row.rs1.of(word), row.rs2.of(word)};
  }
  return decode_illegal(word);
}

}  // namespace hbs
