// The words behind the simulated system's memory ports.
#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "host/memory.h"

namespace hbs {

class Ram final : public Memory {
 public:
  Ram() {
    if (!bytes_) throw std::bad_alloc();
  }

  void read(uint32_t address, void *bytes, size_t size) override { std::memcpy(bytes, at(address), size); }
  void write(uint32_t address, const void *bytes, size_t size) override {
    std::memcpy(at(address), bytes, size);
  }

  // The core prefetches beyond its program, so a read outside RAM is no error in itself.
  uint32_t read_word(uint32_t address) {
    uint32_t word = 0;
    if (in_ram(address)) read(address & ~3u, &word, 4);
    return word;
  }
  void write_word(uint32_t address, uint32_t word, uint32_t byte_mask) {
    if (!in_ram(address)) return;
    for (unsigned byte = 0; byte < 4; ++byte) {
      if (byte_mask >> byte & 1) *at((address & ~3u) + byte) = uint8_t(word >> 8 * byte);
    }
  }

 private:
  uint8_t *at(uint32_t address) { return bytes_.get() + (address - kRamBase); }

  // calloc leaves the pages that a program never touches unmapped.
  std::unique_ptr<uint8_t, decltype(&std::free)> bytes_{static_cast<uint8_t *>(std::calloc(kRamBytes, 1)),
                                                        &std::free};
};

}  // namespace hbs
