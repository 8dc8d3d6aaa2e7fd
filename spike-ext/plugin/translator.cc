// In the code, rdi stays the hart, rsi points to x16, and r8 to RAM. eax holds rs1 and then the result.
#include "plugin/translator.h"

#include <sys/mman.h>

#include <algorithm>

#include "plugin/spike_hart.h"

namespace hbs {
namespace {

using namespace std::string_view_literals;

enum class Operand { kRs2, kConstant, kShift, kLoad, kStore };

// `code` takes the operand, and `then` follows it. An access has its address in rax, and stores ecx.
struct Operation {
  Operand operand;
  std::string_view code, then = {};
  uint32_t bytes = 0;
};

using enum Operand;
constexpr auto kIsLess = "\x0f\x9c\xc0\x0f\xb6\xc0"sv;   // setl al; movzx eax, al
constexpr auto kIsBelow = "\x0f\x92\xc0\x0f\xb6\xc0"sv;  // setb al; movzx eax, al
constexpr Operation kAdd{kRs2, "\x03\x46"}, kSub{kRs2, "\x2b\x46"}, kMul{kRs2, "\x0f\xaf\x46"};
constexpr Operation kAnd{kRs2, "\x23\x46"}, kOr{kRs2, "\x0b\x46"}, kXor{kRs2, "\x33\x46"};
constexpr Operation kSlt{kRs2, "\x3b\x46", kIsLess}, kSltu{kRs2, "\x3b\x46", kIsBelow};
constexpr Operation kAddi{kConstant, "\x05"}, kAndi{kConstant, "\x25"};
constexpr Operation kOri{kConstant, "\x0d"}, kXori{kConstant, "\x35"};
constexpr Operation kSlti{kConstant, "\x3d", kIsLess}, kSltiu{kConstant, "\x3d", kIsBelow};
constexpr Operation kSlli{kShift, "\xc1\xe0"}, kSrli{kShift, "\xc1\xe8"};
constexpr Operation kSrai{kShift, "\xc1\xf8"}, kRori{kShift, "\xc1\xc8"};
constexpr Operation kLw{kLoad, "\x41\x8b", {}, 4}, kSw{kStore, "\x41\x89", {}, 4};

// Loads rs2 into ecx first.
constexpr Operation with_ecx(std::string_view then) { return {kRs2, "\x8b\x4e", then}; }

struct Row {
  uint32_t match, mask;
  Operation operation;
  int64_t (*immediate)(insn_t);
};

#define HBS_ROW(NAME, operation, value)                                                                 \
  {                                                                                                     \
    MATCH_##NAME, MASK_##NAME, operation, []([[maybe_unused]] insn_t insn) -> int64_t { return value; } \
  }
#define HBS_ACCESS(operand, code, bytes) (Operation{operand, code, {}, bytes})

// An instruction without rs1, such as lui or c.mv, is decoded with x0 there.
const Row kTranslations[] = {
    HBS_ROW(LUI, kAddi, insn.u_imm()),
    HBS_ROW(ADDI, kAddi, insn.i_imm()),
    HBS_ROW(ANDI, kAndi, insn.i_imm()),
    HBS_ROW(ORI, kOri, insn.i_imm()),
    HBS_ROW(XORI, kXori, insn.i_imm()),
    HBS_ROW(SLTI, kSlti, insn.i_imm()),
    HBS_ROW(SLTIU, kSltiu, insn.i_imm()),
    HBS_ROW(SLLI, kSlli, insn.shamt()),
    HBS_ROW(SRLI, kSrli, insn.shamt()),
    HBS_ROW(SRAI, kSrai, insn.shamt()),
    HBS_ROW(RORI, kRori, insn.shamt()),
    HBS_ROW(ADD, kAdd, 0),
    HBS_ROW(SUB, kSub, 0),
    HBS_ROW(MUL, kMul, 0),
    HBS_ROW(AND, kAnd, 0),
    HBS_ROW(OR, kOr, 0),
    HBS_ROW(XOR, kXor, 0),
    HBS_ROW(SLT, kSlt, 0),
    HBS_ROW(SLTU, kSltu, 0),
    HBS_ROW(SLL, with_ecx("\xd3\xe0"), 0),
    HBS_ROW(SRL, with_ecx("\xd3\xe8"), 0),
    HBS_ROW(SRA, with_ecx("\xd3\xf8"), 0),
    HBS_ROW(ROL, with_ecx("\xd3\xc0"), 0),
    HBS_ROW(ROR, with_ecx("\xd3\xc8"), 0),
    HBS_ROW(ANDN, with_ecx("\xf7\xd1\x21\xc8"), 0),
    HBS_ROW(ORN, with_ecx("\xf7\xd1\x09\xc8"), 0),
    HBS_ROW(XNOR, with_ecx("\xf7\xd1\x31\xc8"), 0),
    HBS_ROW(LW, kLw, insn.i_imm()),
    HBS_ROW(LH, HBS_ACCESS(kLoad, "\x41\x0f\xbf", 2), insn.i_imm()),
    HBS_ROW(LHU, HBS_ACCESS(kLoad, "\x41\x0f\xb7", 2), insn.i_imm()),
    HBS_ROW(LB, HBS_ACCESS(kLoad, "\x41\x0f\xbe", 1), insn.i_imm()),
    HBS_ROW(LBU, HBS_ACCESS(kLoad, "\x41\x0f\xb6", 1), insn.i_imm()),
    HBS_ROW(SW, kSw, insn.s_imm()),
    HBS_ROW(SH, HBS_ACCESS(kStore, "\x66\x41\x89", 2), insn.s_imm()),
    HBS_ROW(SB, HBS_ACCESS(kStore, "\x41\x88", 1), insn.s_imm()),
    HBS_ROW(C_ADDI4SPN, kAddi, insn.rvc_addi4spn_imm()),
    HBS_ROW(C_ADDI16SP, kAddi, insn.rvc_addi16sp_imm()),  // Before c.lui, of which it is a case.
    HBS_ROW(C_LUI, kAddi, insn.rvc_imm() << 12),
    HBS_ROW(C_LI, kAddi, insn.rvc_imm()),
    HBS_ROW(C_ADDI, kAddi, insn.rvc_imm()),
    HBS_ROW(C_ANDI, kAndi, insn.rvc_imm()),
    HBS_ROW(C_SLLI, kSlli, insn.rvc_zimm()),
    HBS_ROW(C_SRLI, kSrli, insn.rvc_zimm()),
    HBS_ROW(C_SRAI, kSrai, insn.rvc_zimm()),
    HBS_ROW(C_MV, kAdd, 0),
    HBS_ROW(C_ADD, kAdd, 0),
    HBS_ROW(C_SUB, kSub, 0),
    HBS_ROW(C_AND, kAnd, 0),
    HBS_ROW(C_OR, kOr, 0),
    HBS_ROW(C_XOR, kXor, 0),
    HBS_ROW(C_LW, kLw, insn.rvc_lw_imm()),
    HBS_ROW(C_LWSP, kLw, insn.rvc_lwsp_imm()),
    HBS_ROW(C_SW, kSw, insn.rvc_lw_imm()),
    HBS_ROW(C_SWSP, kSw, insn.rvc_swsp_imm()),
};
#undef HBS_ACCESS
#undef HBS_ROW

const Row *row_of(uint32_t word) {
  const auto row =
      std::ranges::find_if(kTranslations, [word](auto &each) { return (word & each.mask) == each.match; });
  return row == std::end(kTranslations) ? nullptr : row;
}

int8_t place_of(unsigned number) { return int8_t(8 * (int(number) - 16)); }

}  // namespace

void Translator::enable([[maybe_unused]] const Places &places) {
#ifdef __x86_64__
  void *const code =
      mmap(nullptr, kCodeBytes, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (code == MAP_FAILED) return;
  places_ = places;
  next_ = static_cast<char *>(code);
  end_ = next_ + kCodeBytes;
#endif
}

bool Translator::knows(const Step &step) { return row_of(step.word) && !allocates_stack(step.word); }

HandlerCall Translator::prefixed(std::span<const Step> steps, HandlerCall call, uint32_t pc) {
  const char *const slow = next_;
  jump_to_handler(places_.slow_access);
  const auto entry = reinterpret_cast<void (*)()>(next_);
  emit("\x48\xbe", places_.registers + 16);  // mov rsi
  emit("\x49\xb8", places_.ram);             // mov r8
  for (const Step &step : steps) translate(step, slow);
  emit("\x48\xbe", call.bits);  // mov rsi
  emit("\xba", pc);             // mov edx
  jump_to_handler(call.handler);
  return {entry, 0};
}

void Translator::translate(const Step &step, const char *slow) {
  const Row &row = *row_of(step.word);
  const auto &[operand, code, then, bytes] = row.operation;
  const Decoded decoded = classify(step.pc, step.word).decoded;
  const auto immediate = uint32_t(row.immediate(insn_t(step.word)));
  emit("\x8b\x46", place_of(decoded.rs1));  // mov eax
  if (operand == kRs2) {
    emit(code, place_of(decoded.rs2));
  } else if (operand == kConstant) {
    emit(code, immediate);
  } else if (operand == kShift) {
    emit(code, uint8_t(immediate));
  } else {
    emit("\xba", step.pc);               // mov edx
    emit("\x05", immediate - kRamBase);  // add eax
    emit("\xa9", ~(kRamBytes - bytes));  // test eax
    jump_if("\x0f\x85", slow);           // jnz
    if (operand == kStore) {
      emit("\x8d\x88", kRamBase - places_.tohost);  // lea ecx, [rax + ...]
      emit("\x83\xf9\x08");                         // cmp ecx, 8
      jump_if("\x0f\x82", slow);                    // jb
      emit("\x8b\x4e", place_of(decoded.rs2));      // mov ecx
    }
    emit(code);
    emit(operand == kStore ? "\x0c\x00"sv : "\x04\x00"sv);  // ecx or eax, and [r8 + rax]
  }
  emit(then);
  if (decoded.rd != 0) emit("\x48\x98\x48\x89\x46", place_of(decoded.rd));  // cdqe; mov from rax
}

// The address of the handler's instruction is in edx.
void Translator::jump_to_handler(void (*handler)()) {
  emit("\x48\x63\xd2\x48\xb8", handler);  // movsxd rdx, edx; mov rax
  emit("\xff\xe0");                       // jmp rax
}

void Translator::jump_if(std::string_view condition, const char *target) {
  emit(condition, int32_t(target - (next_ + condition.size() + sizeof(int32_t))));
}

}  // namespace hbs
