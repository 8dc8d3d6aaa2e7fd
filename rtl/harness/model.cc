#include "model.h"

#include <stdexcept>

#include "Vhbs_system.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

namespace hbs {
namespace {

class VerilatedSystem final : public Model {
 public:
  VerilatedSystem() {
    context_.threads(1);
    context_.traceEverOn(VM_TRACE);
    top_ = std::make_unique<Vhbs_system>(&context_);
    top_->rst_ni = 1;
    top_->eval();
    top_->rst_ni = 0;
    tick();
    top_->rst_ni = 1;
  }

  void tick() override {
    set_clock(false);
    set_clock(true);
  }

#if VM_TRACE
  void start_waveform(const std::string &path, uint64_t cycle) override {
    top_->trace(&waveform_, kAllLevels);
    waveform_.set_time_unit("1ns");
    waveform_.set_time_resolution("1ns");
    waveform_.open(path.c_str());
    if (!waveform_.isOpen()) throw std::runtime_error("cannot write the waveform");
    time_ = cycle * 2 * kHalfPeriod;
    waveform_.dump(time_);
  }
#else
  void start_waveform(const std::string &, uint64_t) override {
    throw std::runtime_error("this model was built without waveforms");
  }
#endif

 private:
  void set_clock(bool level) {
    top_->clk_i = level;
    top_->eval();
#if VM_TRACE
    if (!waveform_.isOpen()) return;
    waveform_.dump(time_ += kHalfPeriod);
    waveform_.flush();
#endif
  }

  VerilatedContext context_;
  std::unique_ptr<Vhbs_system> top_;
#if VM_TRACE
  static constexpr int kAllLevels = 99, kHalfPeriod = 5;
  VerilatedVcdC waveform_;
  uint64_t time_ = 0;
#endif
};

}  // namespace

std::unique_ptr<Model> make_model() { return std::make_unique<VerilatedSystem>(); }

}  // namespace hbs
