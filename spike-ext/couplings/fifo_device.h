// The -fifo and -lsu variants: a sponge between two FIFOs. isa/couplings.yaml describes the registers.
//
// The device sleeps between accesses, and each access first runs the cycles that it has missed.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "couplings/sponge.h"
#include "hbs/hart.h"
#include "hbs_knobs.h"

namespace hbs {

template <typename Entry, unsigned kDepth>
class Fifo {
 public:
  bool empty() const { return count_ == 0; }
  bool full() const { return count_ == kDepth; }
  void clear() { count_ = 0; }
  void push(Entry entry) { slots_[(head_ + count_++) % kDepth] = entry; }

  Entry pop() {
    const Entry entry = slots_[head_];
    head_ = (head_ + 1) % kDepth;
    count_--;
    return entry;
  }

 private:
  std::array<Entry, kDepth> slots_{};
  unsigned head_ = 0;
  unsigned count_ = 0;
};

template <typename Primitive>
class FifoDevice {
 public:
  DeviceReply device_access(const DeviceRequest &request) {
    const uint32_t offset = request.offset % kSize;
    const bool pushes = request.write && open_ && (offset == kInput || offset >= kEnd0);
    const bool pops = !request.write && offset == kOutput;
    const uint32_t cost = request.write ? knob::write_cycles : knob::read_cycles;

    DeviceReply reply{};
    reply.cycles = cost;
    if (pops && open_) {
      reply.fault =
          "a read of the empty output FIFO would wait for ever, because the input has not been ended; "
          "write one of end0 to end3 first";
      return reply;
    }

    run_until(request.cycle + cost - 1);
    for (; (pushes && in_.full()) || (pops && out_.empty()); reply.waiting++) run_cycle();
    reply.cycles += reply.waiting;

    // The cycle of the grant. The sponge sees what the access did only in the next one.
    run_cycle();
    if (pops) {
      reply.data = out_.pop();
    } else if (pushes) {
      open_ = offset == kInput;
      in_.push({request.data, open_ ? 4 : (offset - kEnd0) / 4});
    } else if (request.write && offset == kStart) {
      in_.clear();
      out_.clear();
      sponge_.start(request.data);
      open_ = true;
    }
    return reply;
  }

  void read_state(std::span<uint32_t>) const {}

 private:
  static constexpr uint32_t kStart = 0x0, kInput = 0x4, kOutput = 0x8, kEnd0 = 0x10, kSize = 0x20;

  struct Input {
    uint32_t word;
    uint32_t bytes;  // fewer than 4 end the input
  };

  // Returns whether anything happened. If not, nothing will until the next access.
  bool run_cycle() {
    now_++;
    if (sponge_.working()) {
      sponge_.work();
    } else if (sponge_.accepts_input() && !in_.empty()) {
      const Input input = in_.pop();
      input.bytes == 4 ? sponge_.absorb(input.word) : sponge_.end_input(input.word, input.bytes);
    } else if (sponge_.offers_output() && !out_.full()) {
      out_.push(sponge_.squeeze());
    } else {
      return false;
    }
    return true;
  }

  void run_until(uint64_t cycle) {
    while (now_ < cycle) {
      if (!run_cycle()) now_ = cycle;
    }
  }

  Sponge<Primitive> sponge_;
  Fifo<Input, knob::in_depth> in_;
  Fifo<uint32_t, knob::out_depth> out_;
  bool open_ = true;  // the input has not been ended
  uint64_t now_ = 0;  // the first cycle that has not been run
};

}  // namespace hbs
