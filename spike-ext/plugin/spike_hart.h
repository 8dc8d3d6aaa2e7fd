// Spike's registers and memory, in the core's 32 bits.
#pragma once

#include <riscv/mmu.h>
#include <riscv/processor.h>

#include <cstring>

#include "host/memory.h"

namespace hbs {

// Spike keeps the registers and addresses of a 32-bit hart sign-extended.
inline reg_t widen(uint32_t value) { return reg_t(sreg_t(int32_t(value))); }

inline uint32_t read_reg(processor_t *hart, reg_t number) { return uint32_t(hart->get_state()->XPR[number]); }

inline void write_reg(processor_t *hart, reg_t number, uint32_t value) {
  hart->get_state()->XPR.write(number, widen(value));
  if (hart->get_log_commits_enabled()) hart->get_state()->log_reg_write[number << 4] = {widen(value), 0};
}

// The host's own accesses, which stay out of Spike's commit log.
class SpikeMemory final : public Memory {
 public:
  explicit SpikeMemory(processor_t &hart) : hart_(hart) {}

  void read(uint32_t address, void *bytes, size_t size) override {
    const size_t logged = hart_.get_state()->log_mem_read.size();
    in_pieces(address, size, [&]<typename T>(T, reg_t at, size_t offset) {
      const T piece = hart_.get_mmu()->load<T>(at);
      std::memcpy(static_cast<char *>(bytes) + offset, &piece, sizeof piece);
    });
    hart_.get_state()->log_mem_read.resize(logged);
  }

  void write(uint32_t address, const void *bytes, size_t size) override {
    in_pieces(address, size, [&]<typename T>(T piece, reg_t at, size_t offset) {
      std::memcpy(&piece, static_cast<const char *>(bytes) + offset, sizeof piece);
      hart_.get_mmu()->store<T>(at, piece);
    });
  }

 private:
  template <typename Move>
  static void in_pieces(uint32_t address, size_t size, Move move) {
    for (size_t offset = 0; offset < size;) {
      const reg_t at = widen(uint32_t(address + offset));
      const bool whole = at % 8 == 0 && size - offset >= 8;
      whole ? move(uint64_t{}, at, offset) : move(uint8_t{}, at, offset);
      offset += whole ? 8 : 1;
    }
  }

  processor_t &hart_;
};

}  // namespace hbs
