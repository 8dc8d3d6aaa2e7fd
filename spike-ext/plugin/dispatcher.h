// Runs the blocks that a program keeps coming back to, with the handlers that Spike's decoder chose for them.
//
// Spike's own loop calls every handler from one place, so the host's branch predictor loses its way in long
// straight code. Here each instruction of a block is called from a place of its own.
#pragma once

#include <cstdint>

#include "plugin/machine.h"
#include "plugin/translator.h"

class processor_t;

namespace hbs {

// Addresses are Spike's, with 64 bits. A handler ends the block by returning an odd one.
class Dispatcher {
 public:
  // Only for a job without a trace. Spike's log, debugger and devices need its own loop.
  void enable(processor_t &hart, Machine &machine) {
    hart_ = &hart;
    machine_ = &machine;
    state_ = State::kIdle;
  }

  // Only with the ideal memory, where arithmetic and plain accesses tell the machine nothing.
  void translate(char *ram, uint32_t tohost);

  // Spike must know where a trap happens. So while this holds, a handler that might trap does nothing but
  // return `hand_back(pc)`, and Spike calls it again.
  bool is_running() const { return state_ == State::kRunning; }
  uint64_t hand_back(uint64_t pc) {
    state_ = State::kIdle;
    return pc | 1;
  }

  // What a jump or a branch returns once it has entered the machine's next block, at `pc`.
  uint64_t follow(uint64_t pc) { return is_running() ? pc | 1 : state_ == State::kIdle ? run(pc) : pc; }

 private:
  enum class State { kOff, kIdle, kRunning };

  uint64_t run(uint64_t pc);
  void prepare(Block &block);

  State state_ = State::kOff;
  processor_t *hart_ = nullptr;
  Machine *machine_ = nullptr;
  Translator translator_;
};

inline Dispatcher dispatcher;

}  // namespace hbs
