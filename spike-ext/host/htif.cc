#include "host/htif.h"

#include <algorithm>

namespace hbs {
namespace {

constexpr uint32_t kConsolePutChar = 0x0101'0000;  // Device 1, command 1, in the high half.
constexpr uint64_t kSysWrite = 64, kSysExit = 93;
constexpr int64_t kBadAddress = -14, kNoSuchCall = -38;

}  // namespace

void Htif::store(uint32_t address, uint32_t value) {
  const unsigned half = (address - tohost_) / 4;
  halves_[half] = value;
  written_ |= 1u << half;
  if (written_ == 3) serve();
}

void Htif::serve() {
  const uint32_t low = halves_[0], high = halves_[1];
  halves_[0] = halves_[1] = written_ = 0;
  if (high == kConsolePutChar) {
    if (console_.size() < kMaxConsoleBytes) {
      console_.push_back(char(low));
    } else {
      overflowed_ = true;
    }
  } else if (low & 1) {
    exit_code_ = int32_t(low) >> 1;
  } else if (low != 0) {
    system_call(low);
  }
}

void Htif::system_call(uint32_t block) {
  uint64_t words[4];
  if (!in_ram(block, sizeof words)) return;
  memory_.read(block, words, sizeof words);
  if (words[0] == kSysExit) exit_code_ = int32_t(words[1]);
  // A 32-bit program may have sign-extended its pointer.
  const int64_t result = words[0] == kSysWrite ? print(uint32_t(words[2]), words[3]) : kNoSuchCall;
  memory_.write(block, &result, sizeof result);
  const uint64_t done = 1;
  if (in_ram(fromhost_, sizeof done)) memory_.write(fromhost_, &done, sizeof done);
}

int64_t Htif::print(uint64_t address, uint64_t size) {
  if (!in_ram(address, size)) return kBadAddress;
  const size_t start = console_.size(), kept = std::min<size_t>(size, kMaxConsoleBytes - start);
  overflowed_ |= kept < size;
  console_.resize(start + kept);
  memory_.read(uint32_t(address), console_.data() + start, kept);
  return int64_t(size);
}

}  // namespace hbs
