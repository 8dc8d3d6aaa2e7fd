#include "plugin/dispatcher.h"

#include "plugin/spike_hart.h"

namespace hbs {
namespace {

constexpr uint64_t kRunsBeforeHot = 2;

reg_t leave_to_spike(processor_t *, insn_t, reg_t pc) { return dispatcher.hand_back(pc); }

}  // namespace

void Dispatcher::translate(char *ram, uint32_t tohost) {
  translator_.enable(
      {&hart_->get_state()->XPR[0], ram, tohost, reinterpret_cast<void (*)()>(leave_to_spike)});
}

uint64_t Dispatcher::run(uint64_t pc) {
  processor_t *const hart = hart_;
  state_ = State::kRunning;
  do {
    Block &block = machine_->block();
    if (!block.calls) [[unlikely]] {
      if (block.count < kRunsBeforeHot) break;
      prepare(block);
    }
    const HandlerCall *call = block.calls.get();
    // A round of Keccak in plain C has 1,000 instructions.
#pragma GCC unroll 1024
    do {
      pc = reinterpret_cast<insn_func_t>(call->handler)(hart, insn_t(call->bits), pc);
      ++call;
    } while (!(pc & 1));
    --pc;
  } while (is_running());
  state_ = State::kIdle;
  return pc;
}

[[gnu::noinline]] void Dispatcher::prepare(Block &block) {
  block.calls = std::make_unique<HandlerCall[]>(block.length);
  const bool translates = translator_.has_room(block.length);
  HandlerCall *next = block.calls.get();
  for (uint32_t index = 0, first = 0; index < block.length; ++index) {
    const Step &step = block.steps[index];
    auto [handler, insn] = hart_->get_mmu()->access_icache(widen(step.pc))->data;
    if (uint32_t(insn.bits()) != step.word) machine_->stop_changed(step.pc);
    const bool is_last = index + 1 == block.length;
    if (translates && !is_last && Translator::knows(step)) continue;
    if (is_last && !is_control(classify(step.pc, step.word).decoded.kind)) handler = leave_to_spike;
    const HandlerCall call{reinterpret_cast<void (*)()>(handler), insn.bits()};
    *next++ = first == index ? call : translator_.prefixed({&block.steps[first], &step}, call, step.pc);
    first = index + 1;
  }
}

}  // namespace hbs
