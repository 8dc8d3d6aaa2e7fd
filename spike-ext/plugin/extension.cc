// Registers the plug-in with Spike. A plug-in's instructions are matched before Spike's own, so this file
// lists all that the core has: most with Spike's handler as it is, some wrapped, and then everything else as
// illegal.
#include <riscv/extension.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "plugin/dispatcher.h"
#include "plugin/system.h"

#define HBS_CORE_INSTRUCTION(name, ...)                  \
  reg_t fast_rv32i_##name(processor_t *, insn_t, reg_t); \
  reg_t logged_rv32i_##name(processor_t *, insn_t, reg_t);
#include "host/core_instructions.inc"
#undef HBS_CORE_INSTRUCTION

// Reserved encodings have rows of their own in the table, but no handler in Spike.
reg_t fast_rv32i_illegal(processor_t *hart, insn_t insn, reg_t pc) {
  return illegal_instruction(hart, insn, pc);
}
reg_t logged_rv32i_illegal(processor_t *hart, insn_t insn, reg_t pc) {
  return illegal_instruction(hart, insn, pc);
}

namespace hbs {
namespace {

// Null while Spike's boot ROM runs. Never destroyed, since Spike forks and would destroy it twice.
System *the_system = nullptr;
char *job_ram = nullptr;              // The bytes from kRamBase on, if a job has brought them.
uint32_t quick_base = kRamBytes / 2;  // kRamBase with a job. Until then no access matches it.
uint32_t tohost = 0;
Job job;
bool has_job = false;

// A job brings its memory and its program. The hart starts as the core does, with no boot ROM.
void start_job(processor_t &hart) {
  Ram &ram = *new Ram(job);
  new JobBus(hart, ram);
  hart.get_state()->pc = widen(job.entry);
  job_ram = ram.at(kRamBase, kRamBytes);
  if (job_ram) quick_base = kRamBase;
  tohost = job.tohost.start;
  the_system = new System(hart, ram, job, true);
  if (!job.trace_file.empty()) return;
  dispatcher.enable(hart, the_system->machine());
  if (job_ram && job.waits.kind == Waits::kIdeal) dispatcher.translate(job_ram, tohost);
}

void start_without_job(processor_t &hart, uint32_t entry) {
  job.entry = entry;
  the_system = new System(hart, *new SpikeMemory(hart), job, false);
}

template <uint32_t Match>
[[gnu::always_inline]] inline Access access_of(processor_t *hart, insn_t insn) {
  if constexpr ((Match & 3) == 3) {
    constexpr bool write = Match & 0x20;
    return {read_reg(hart, insn.rs1()) + uint32_t(write ? insn.s_imm() : insn.i_imm()),
            1u << (Match >> 12 & 3), write};
  } else if constexpr ((Match & 3) == 0) {
    return {read_reg(hart, insn.rvc_rs1s()) + uint32_t(insn.rvc_lw_imm()), 4, bool(Match & 0x8000)};
  } else {
    constexpr bool write = Match & 0x8000;
    return {read_reg(hart, X_SP) + uint32_t(write ? insn.rvc_swsp_imm() : insn.rvc_lwsp_imm()), 4, write};
  }
}

// Whether a branch is taken cannot be told from where it goes: its target may be the next instruction.
template <uint32_t Match>
bool is_taken(processor_t *hart, insn_t insn) {
  if constexpr ((Match & 3) != 3) {
    return (read_reg(hart, insn.rvc_rs1s()) == 0) != bool(Match & 0x2000);
  } else {
    const uint32_t a = read_reg(hart, insn.rs1()), b = read_reg(hart, insn.rs2());
    const bool holds = !(Match & 0x4000) ? a == b : Match & 0x2000 ? a < b : int32_t(a) < int32_t(b);
    return holds != bool(Match & 0x1000);
  }
}

template <InsnKind Kind, uint32_t Match, insn_func_t Standard>
reg_t run_control(processor_t *hart, insn_t insn, reg_t pc) {
  Machine &machine = the_system->machine();
  const bool taken = Kind != InsnKind::kBranch || is_taken<Match>(hart, insn);
  machine.reach(uint32_t(pc));
  if (machine.needs_attention()) [[unlikely]] {
    the_system->attend(taken);
  }
  const reg_t next_pc = Standard(hart, insn, pc);
  if constexpr (Kind == InsnKind::kJumpRegister) {
    machine.leave_by_register(uint32_t(next_pc));
  } else {
    machine.leave_by_branch(uint32_t(next_pc), taken, Kind == InsnKind::kBranch);
  }
  return next_pc;
}

template <InsnKind Kind, uint32_t Match, insn_func_t Standard>
reg_t run_rare(processor_t *hart, insn_t insn, reg_t pc) {
  Machine &machine = the_system->machine();
  const auto next_pc = uint32_t(pc + 4);
  machine.reach(uint32_t(pc));
  if constexpr (!core::has(Kind, Match)) {
    the_system->illegal(insn);
  } else if constexpr (Kind == InsnKind::kDivide) {
    machine.leave_after_stay(next_pc,
                             {.execute = division_cycles(read_reg(hart, insn.rs2()), !(Match & 0x1000))});
  } else if constexpr (Kind == InsnKind::kMarker) {
    the_system->marker(insn, next_pc);
  } else if constexpr (Kind == InsnKind::kFence) {
    machine.leave_fence(next_pc, Match & 0x1000);
  } else if constexpr (Kind == InsnKind::kTrap) {
    the_system->trap(Match == MATCH_ECALL ? CAUSE_MACHINE_ECALL : CAUSE_BREAKPOINT);
  } else if constexpr (Kind == InsnKind::kTrapReturn) {
    machine.leave_by_mret(uint32_t(hart->get_csr(CSR_MEPC)));
  } else if constexpr (Kind == InsnKind::kSleep) {
    machine.stop_endless("wfi waits for an interrupt, and there are none");
  } else {
    the_system->illegal(insn);
  }
  return Standard(hart, insn, pc);
}

template <InsnKind Kind, uint32_t Match, insn_func_t Standard>
[[gnu::noinline]] reg_t run_hooked(processor_t *hart, insn_t insn, reg_t pc) try {
  if (!the_system) [[unlikely]] {
    const reg_t next_pc = Standard(hart, insn, pc);
    if (is_control(Kind) && in_ram(uint32_t(next_pc))) start_without_job(*hart, uint32_t(next_pc));
    return next_pc;
  }
  if constexpr (is_control(Kind)) {
    return dispatcher.follow(run_control<Kind, Match, Standard>(hart, insn, pc));
  } else if constexpr (Kind == InsnKind::kLoad || Kind == InsnKind::kStore) {
    const Access access = access_of<Match>(hart, insn);
    if (the_system->is_plain(access)) return Standard(hart, insn, pc);
    return the_system->special_access(Standard, insn, pc, access);
  } else if constexpr (Kind == InsnKind::kCsr) {
    return the_system->csr(insn, pc);
  } else if constexpr (Kind == InsnKind::kCustom) {
    return the_system->custom(insn, pc);
  } else {
    return run_rare<Kind, Match, Standard>(hart, insn, pc);
  }
} catch (const Refusal &refusal) {
  if (!the_system) throw std::runtime_error(refusal.reason);
  the_system->machine().stop(refusal.pc, refusal.reason);
}

// Spike's own handler would work out the address again and look it up in its TLB, which takes most of its
// time.
template <uint32_t Match>
[[gnu::always_inline]] inline reg_t move_word(processor_t *hart, insn_t insn, reg_t pc,
                                              const Access &access) {
  static_assert(std::endian::native == std::endian::little);
  char *const place = job_ram + (access.address - kRamBase);
  const reg_t number = data_register(Match, insn, access.write);
  uint32_t word;
  if (access.write) {
    word = read_reg(hart, number);
    std::memcpy(place, &word, sizeof word);
  } else {
    std::memcpy(&word, place, sizeof word);
    hart->get_state()->XPR.write(number, widen(word));
  }
  return widen(uint32_t(pc) + instruction_bytes(Match));
}

// One test sends all but aligned accesses to a job's RAM down the slow path.
[[gnu::always_inline]] inline bool is_slow(const Access &access) {
  return unlikely((access.address & ~(kRamBytes - access.bytes)) != quick_base) ||
         unlikely(access.write && access.address - tohost < 8);
}

template <InsnKind Kind, uint32_t Match, insn_func_t Standard>
reg_t run_access(processor_t *hart, insn_t insn, reg_t pc) {
  const Access access = access_of<Match>(hart, insn);
  if (!is_slow(access)) {
    return access.bytes == 4 ? move_word<Match>(hart, insn, pc, access) : Standard(hart, insn, pc);
  }
  return dispatcher.is_running() ? dispatcher.hand_back(pc)
                                 : run_hooked<Kind, Match, Standard>(hart, insn, pc);
}

// Spike's handler runs when a branch first goes one way. From then on, the next block says where that leads.
template <uint32_t Match, insn_func_t Standard>
reg_t run_branch(processor_t *hart, insn_t insn, reg_t pc) {
  if (the_system && the_system->machine().pass_known_branch(uint32_t(pc), is_taken<Match>(hart, insn)))
      [[likely]] {
    return dispatcher.follow(widen(the_system->machine().block().entry.pc));
  }
  return run_hooked<InsnKind::kBranch, Match, Standard>(hart, insn, pc);
}

template <insn_func_t Standard>
reg_t run_allocation(processor_t *hart, insn_t insn, reg_t pc) {
  const uint32_t old_sp = read_reg(hart, X_SP);
  const reg_t next_pc = Standard(hart, insn, pc);
  if (the_system) the_system->machine().session().stack().allocate(old_sp, read_reg(hart, X_SP));
  return next_pc;
}

template <InsnKind Kind, uint32_t Match, insn_func_t Standard>
constexpr insn_func_t handler() {
  if constexpr (Kind == InsnKind::kAlu || Kind == InsnKind::kMultiplyHigh) {
    return Standard;
  } else if constexpr (Kind == InsnKind::kLoad || Kind == InsnKind::kStore) {
    return run_access<Kind, Match, Standard>;
  } else if constexpr (Kind == InsnKind::kBranch) {
    return run_branch<Match, Standard>;
  } else {
    return run_hooked<Kind, Match, Standard>;
  }
}

// For Spike's commit log, which sees only what Spike's own handlers do.
template <InsnKind Kind, uint32_t Match, insn_func_t Standard>
constexpr insn_func_t logged_handler() {
  if constexpr (Kind == InsnKind::kAlu || Kind == InsnKind::kMultiplyHigh) {
    return Standard;
  } else {
    return run_hooked<Kind, Match, Standard>;
  }
}

template <InsnKind Kind, uint32_t Match>
void start_waiting(processor_t *hart, insn_t insn, reg_t pc) {
  const auto word = uint32_t(insn.bits());
  if constexpr (Kind == InsnKind::kLoad || Kind == InsnKind::kStore) {
    the_system->start_access(uint32_t(pc), word, access_of<Match>(hart, insn));
  } else if constexpr (Kind == InsnKind::kCustom) {
    the_system->start_custom(uint32_t(pc), insn);
  } else if constexpr (Kind != InsnKind::kBranch && Kind != InsnKind::kMarker) {
    the_system->start_plain(uint32_t(pc), word);
  } else {
    const bool taken = Kind == InsnKind::kBranch && is_taken<Match>(hart, insn);
    the_system->start(uint32_t(pc), word, taken, Kind == InsnKind::kMarker);
  }
}

template <InsnKind Kind, uint32_t Match, insn_func_t Standard>
reg_t run_waiting(processor_t *hart, insn_t insn, reg_t pc) {
  if constexpr (Kind == InsnKind::kLoad || Kind == InsnKind::kStore) {
    if (is_slow(access_of<Match>(hart, insn)) && dispatcher.is_running()) return dispatcher.hand_back(pc);
  }
  start_waiting<Kind, Match>(hart, insn, pc);
  return handler<Kind, Match, Standard>()(hart, insn, pc);
}

// The cross-check runs the same handlers on the same blocks, so that it checks the model that users get. It
// checks the dispatcher by a second run, without a trace.
template <InsnKind Kind, uint32_t Match, insn_func_t Standard>
reg_t run_traced(processor_t *hart, insn_t insn, reg_t pc) {
  constexpr insn_func_t run = handler<Kind, Match, Standard>();
  if (!the_system) return run(hart, insn, pc);
  if (job.waits.kind != Waits::kIdeal) start_waiting<Kind, Match>(hart, insn, pc);
  if constexpr (Kind == InsnKind::kLoad || Kind == InsnKind::kStore) {
    const Access access = access_of<Match>(hart, insn);
    return the_system->traced(run, insn, pc, &access);
  }
  return the_system->traced(run, insn, pc, nullptr);
}

template <InsnKind Kind, uint32_t Match, insn_func_t Fast, insn_func_t Logged>
insn_desc_t describe(uint32_t match, uint32_t mask) {
  const insn_func_t fast = !job.trace_file.empty()           ? run_traced<Kind, Match, Fast>
                           : job.waits.kind != Waits::kIdeal ? run_waiting<Kind, Match, Fast>
                                                             : handler<Kind, Match, Fast>();
  const insn_func_t logged = logged_handler<Kind, Match, Logged>(), none = illegal_instruction;
  return {match, mask, fast, none, none, none, logged, none, none, none};
}

constexpr const Encoding *allocation_among(uint32_t match, uint32_t mask) {
  for (const Encoding &each : kStackAllocations) {
    if (((match ^ each.match) & mask & each.mask) == 0) return &each;
  }
  return nullptr;
}

// The encodings of an instruction that take stack get a row of their own, so that the others cost nothing.
template <InsnKind Kind, uint32_t Match, uint32_t Mask, insn_func_t Fast, insn_func_t Logged>
void add_rows(std::vector<insn_desc_t> &table) {
  if constexpr (constexpr const Encoding *taking = allocation_among(Match, Mask);
                Kind == InsnKind::kAlu && taking) {
    table.push_back(
        describe<Kind, Match, run_allocation<Fast>, Logged>(Match | taking->match, Mask | taking->mask));
  }
  table.push_back(describe<Kind, Match, Fast, Logged>(Match, Mask));
}

class FieldArgument final : public arg_t {
 public:
  explicit FieldArgument(OperandField field) : field_(field) {}

  std::string to_string(insn_t insn) const override {
    const reg_t value = insn.bits() >> field_.low & ((reg_t(1) << field_.width) - 1);
    return field_.is_register ? xpr_name[value] : std::to_string(value);
  }

 private:
  OperandField field_;
};

class Extension final : public extension_t {
 public:
  Extension() {
    if (const char *path = std::getenv("HBSLAB_JOB")) {
      job = read_job(path);
      has_job = true;
    }
  }

  const char *name() const override { return "hbslab"; }

  // Spike asks for them once, when it has made the hart and before that runs.
  std::vector<insn_desc_t> get_instructions(const processor_t &hart) override {
    if (hart.get_xlen() != 32 || hart.get_id() != 0) {
      std::fputs("hbslab: the plug-in models one 32-bit hart; use --isa=rv32imc_zicclsm_zba_zbb\n", stderr);
      std::exit(2);
    }
    if (has_job) start_job(const_cast<processor_t &>(hart));
    std::vector<insn_desc_t> table;
#define HBS_CORE_INSTRUCTION(name, match, mask, kind, needs_zbb, ...) \
  if (!needs_zbb || unit().has_zbb)                                   \
    add_rows<InsnKind::kind, match, mask, fast_rv32i_##name, logged_rv32i_##name>(table);
#include "host/core_instructions.inc"
#undef HBS_CORE_INSTRUCTION
    for (const CustomInstruction &each : unit().instructions) {
      table.push_back(
          describe<InsnKind::kCustom, 0, fast_rv32i_illegal, logged_rv32i_illegal>(each.match, each.mask));
    }
    table.push_back(describe<InsnKind::kIllegal, 0, fast_rv32i_illegal, logged_rv32i_illegal>(0, 0));
    return table;
  }

  std::vector<disasm_insn_t *> get_disasms(const processor_t *) override {
    std::vector<disasm_insn_t *> table;
    for (const CustomInstruction &each : unit().instructions) {
      std::vector<const arg_t *> arguments;
      for (const OperandField &field : each.operands) arguments.push_back(new FieldArgument(field));
      table.push_back(new disasm_insn_t(each.mnemonic, each.match, each.mask, arguments));
    }
    return table;
  }
};

}  // namespace
}  // namespace hbs

REGISTER_EXTENSION(hbslab, [] { return new hbs::Extension; })
