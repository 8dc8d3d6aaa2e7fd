// Turns the arithmetic, loads and stores of a hot block into x86-64 code that works on Spike's registers.
// Time is counted by the block, so this changes only how soon a run ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "plugin/blocks.h"

namespace hbs {

class Translator {
 public:
  struct Places {
    const uint64_t *registers;
    char *ram;  // The bytes from kRamBase on.
    uint32_t tohost;
    // Gets, as a handler would, an access that is misaligned, outside RAM or to tohost.
    void (*slow_access)();
  };

  // On another host, or on one that forbids making code, nothing is translated.
  void enable(const Places &places);

  // Whether the next `steps` steps of a block fit, and so may be translated.
  bool has_room(size_t steps) const { return size_t(end_ - next_) >= (steps + 2) * kMostBytesPerStep; }
  static bool knows(const Step &step);

  // Returns a handler that runs these steps, which it must know, and then makes `call` for the one at `pc`.
  HandlerCall prefixed(std::span<const Step> steps, HandlerCall call, uint32_t pc);

 private:
  static constexpr size_t kCodeBytes = 1 << 24, kMostBytesPerStep = 128;

  void translate(const Step &step, const char *slow);
  void jump_to_handler(void (*handler)());
  void jump_if(std::string_view condition, const char *target);
  void emit(std::string_view code) { next_ += code.copy(next_, code.size()); }
  template <typename Operand>
  void emit(std::string_view code, Operand operand) {
    emit(code);
    emit({reinterpret_cast<const char *>(&operand), sizeof operand});
  }

  Places places_ = {};
  char *next_ = nullptr, *end_ = nullptr;
};

}  // namespace hbs
