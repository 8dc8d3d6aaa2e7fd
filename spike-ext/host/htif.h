// Console and exit through `tohost`. Commands are served at once, so no cycle count depends on the host.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host/memory.h"

namespace hbs {

class Htif {
 public:
  Htif(Memory &memory, uint32_t tohost, uint32_t fromhost)
      : memory_(memory), tohost_(tohost), fromhost_(fromhost) {}

  // Such a store must not reach memory, so `tohost` always reads as 0: ready.
  bool claims(uint32_t address) const { return address - tohost_ < 8; }

  // A command is served when both halves are written. Some programs write the low half alone, so the
  // simulator also calls `serve` at the next jump or taken branch.
  void store(uint32_t address, uint32_t value);
  bool pending() const { return written_ != 0; }
  void serve();

  const std::optional<int32_t> &exit_code() const { return exit_code_; }
  const std::string &console() const { return console_; }
  bool console_overflowed() const { return overflowed_; }

 private:
  static constexpr size_t kMaxConsoleBytes = 16 << 20;

  void system_call(uint32_t block);
  int64_t print(uint64_t address, uint64_t size);

  Memory &memory_;
  const uint32_t tohost_, fromhost_;
  uint32_t halves_[2] = {};
  unsigned written_ = 0;
  std::optional<int32_t> exit_code_;
  std::string console_;
  bool overflowed_ = false;
};

}  // namespace hbs
