// The -sram variants: a sponge that hashes from a buffer into the same buffer. isa/couplings.yaml describes
// the registers.
//
// Software can see nothing of a running command but the busy bit, so a command runs to its end as soon as it
// is given, and the device remembers the cycle in which that is.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "couplings/sponge.h"
#include "hbs/hart.h"
#include "hbs_knobs.h"

namespace hbs {

template <typename Primitive>
class SramDevice {
 public:
  DeviceReply device_access(const DeviceRequest &request) {
    const bool at_buffer = request.offset >= kBuffer;
    const uint32_t offset = request.offset % kRegisterBytes;
    const uint32_t cost = request.write ? knob::write_cycles : knob::read_cycles;
    const uint32_t busy_cycles = idle_from_ - std::min(idle_from_, request.cycle);

    DeviceReply reply{};
    if (!request.write && !at_buffer && offset == kStatus) {
      reply.cycles = cost;
      reply.waiting = std::min(cost, busy_cycles);
      reply.data = busy_cycles >= cost;
      return reply;
    }

    reply.waiting = busy_cycles;
    reply.cycles = busy_cycles + cost;
    if (at_buffer && request.write) {
      word_at(request.offset / 4) = request.data;
    } else if (at_buffer) {
      reply.data = word_at(request.offset / 4);
    } else if (request.write) {
      write_register(offset, request.data, request.cycle + reply.cycles);
    }
    return reply;
  }

  void read_state(std::span<uint32_t>) const {}

 private:
  static constexpr uint32_t kFunction = 0x0, kInput = 0x4, kOutput = 0x8, kControl = 0xc, kStatus = 0x10;
  static constexpr uint32_t kRegisterBytes = 0x20, kBuffer = 0x1000;
  static constexpr uint32_t kStart = 1, kResume = 2, kMore = 4;

  struct Span {
    uint32_t first_word = 0;
    uint32_t bytes = 0;
  };

  uint32_t &word_at(uint32_t index) { return buffer_[index % buffer_.size()]; }

  void write_register(uint32_t offset, uint32_t value, uint64_t next_cycle) {
    const Span span{(value & 0xfff) / 4, value >> 16 & 0x1fff};
    if (offset == kFunction) function_ = value;
    if (offset == kInput) input_ = span;
    if (offset == kOutput) output_ = span;
    if (offset == kControl && (value & kStart)) run_command(value, next_cycle);
  }

  void run_command(uint32_t control, uint64_t first_cycle) {
    // The permutation after a block's last word may outlast the previous command.
    for (; idle_from_ < first_cycle && sponge_.working(); idle_from_++) sponge_.work();
    idle_from_ = first_cycle;
    if (!(control & kResume)) sponge_.start(function_);

    spend_cycle();  // fetching the first word
    if (sponge_.ended()) {
      spend_cycle();
    } else {
      const uint32_t words = input_.bytes / 4;
      for (uint32_t index = 0; index < words; index++) {
        claim_sponge().absorb(word_at(input_.first_word + index));
      }
      if (control & kMore) return spend_cycle();
      claim_sponge().end_input(word_at(input_.first_word + words), input_.bytes % 4);
    }
    for (uint32_t index = 0; index < output_.bytes / 4; index++) {
      word_at(output_.first_word + index) = claim_sponge().squeeze();
    }
    spend_cycle();
  }

  // A cycle in which no word moves.
  void spend_cycle() {
    if (sponge_.working()) sponge_.work();
    idle_from_++;
  }

  // Waits for the sponge, and counts the cycle in which the caller moves a word.
  Sponge<Primitive> &claim_sponge() {
    while (sponge_.working()) spend_cycle();
    idle_from_++;
    return sponge_;
  }

  Sponge<Primitive> sponge_;
  std::array<uint32_t, 1024> buffer_{};
  uint32_t function_ = 0;
  Span input_, output_;
  uint64_t idle_from_ = 0;
};

}  // namespace hbs
