// What an extension's behaviour sees of the machine. It needs nothing from Spike.
#pragma once

#include <cstdint>
#include <span>

namespace hbs {

// The description's guards have passed before a behaviour runs, so none of these calls can trap.
class Hart {
 public:
  // Memory, in the order in which the RTL's port moves the words. An access outside the instruction's
  // `memory` operands stops the run: the compiler would not have known of it.
  virtual uint32_t load32(uint32_t address) = 0;
  virtual void store32(uint32_t address, uint32_t value) = 0;

  // General registers, for an instruction that lists them under `registers`.
  virtual uint32_t reg(unsigned number) const = 0;
  virtual void set_reg(unsigned number, uint32_t value) = 0;

 protected:
  ~Hart() = default;
};

struct DeviceRequest {
  uint64_t cycle;  // The first cycle in which the request is on the bus.
  uint32_t offset;
  bool write;
  uint32_t data;
};

struct DeviceReply {
  uint32_t data = 0;
  uint32_t cycles = 1;          // The request is granted in the last of them.
  uint32_t waiting = 0;         // Those of them that wait for the device's work rather than move data.
  const char *fault = nullptr;  // If set, the run stops with this reason.
};

}  // namespace hbs
