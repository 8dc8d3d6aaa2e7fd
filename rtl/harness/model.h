// The Verilated system, as the rest of the harness sees it. Only model.cc is compiled for each variant.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace hbs {

class Model {
 public:
  virtual ~Model() = default;

  // One clock cycle: the taps report it during the rising edge that ends it.
  virtual void tick() = 0;

  // From now on each tick is written to a VCD file at once, since the session ends the process abruptly.
  // Needs a model that was built for waveforms.
  virtual void start_waveform(const std::string &path, uint64_t cycle) = 0;
};

// A system that has just left reset.
std::unique_ptr<Model> make_model();

}  // namespace hbs
