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

}  // namespace

Decoded decode(uint32_t word, bool has_zbb) {
  const auto bytes = uint8_t(instruction_bytes(word));
  for (const Row &row : kRows) {
    if ((word & row.mask) == row.match && (has_zbb || !row.needs_zbb)) {
      return {row.kind, bytes, row.rd.of(word), row.rs1.of(word), row.rs2.of(word)};
    }
  }
  if (bytes == 2) return {InsnKind::kIllegal, bytes, 0, 0, 0};
  return {InsnKind::kIllegal, bytes, 0, uint8_t(word >> 15 & 31), uint8_t(word >> 20 & 31)};
}

}  // namespace hbs
