// Runs a job on the netlist of hbs_cpu, with the ideal memory of rtl/cores/cv32e40x/hbs_system.sv.
#pragma once

#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "circuit.h"
#include "host/htif.h"
#include "host/job.h"
#include "host/ram.h"
#include "meter.h"

namespace hbs {

class Bench {
 public:
  Bench(Job job, Circuit &circuit, Meter &meter)
      : job_(std::move(job)), ram_(job_), htif_(job_, ram_), circuit_(circuit), meter_(meter) {}

  // A netlist shows nothing but its ports, so the measured cycles are those in which Spike saw the region.
  // Returns the program's cycles.
  int64_t run(int64_t boot_cycles) {
    std::ifstream windows("windows");
    reset();
    cycle_ = -boot_cycles;
    for (int64_t first, end; windows >> first >> end;) {
      run_until(first, false);
      run_until(end, true);
    }
    run_until(int64_t(job_.max_cycles), false);
    if (htif_.exit_code().value_or(0) != 0) throw std::runtime_error("the program failed on the netlist");
    write_outputs();
    return cycle_;
  }

 private:
  using Port = Circuit::Port;
  static constexpr int kResetCycles = 2;

  void write_outputs() {
    for (const Transfer &dump : job_.dumps) {
      std::string bytes(dump.range.size, 0);
      ram_.read(dump.range.start, bytes.data(), bytes.size());
      std::ofstream(dump.file, std::ios::binary) << bytes;
    }
    std::ofstream("console", std::ios::binary) << htif_.console();
  }

  const Port &port(const char *name) { return circuit_.port(name); }
  uint32_t get(const Port &port) const { return circuit_.get(port); }

  void reset() {
    circuit_.set(port("boot_addr_i"), job_.entry);
    circuit_.set(port("instr_gnt_i"), 1);
    circuit_.set(port("data_gnt_i"), 1);
    circuit_.settle();
    for (int cycle = 0; cycle < kResetCycles; cycle++) {
      circuit_.rising_edge(true);
      circuit_.finish_cycle();
    }
    circuit_.set(port("rst_ni"), 1);
    circuit_.settle();
  }

  void run_until(int64_t end, bool measuring) {
    while (cycle_ < end && !htif_.exit_code()) {
      meter_.step(measuring, [this] { serve(); });
      // As on Spike, a program's last cycle is the one in which it asks to exit.
      cycle_ += !htif_.exit_code();
    }
  }

  // The memory answers what the last cycle asked.
  void serve() {
    serve_instruction_port();
    serve_data_port();
    serve_banks();
    serve_sram();
  }

  void serve_instruction_port() {
    circuit_.set(instr_rvalid_, get(instr_req_));
    if (!get(instr_req_)) return;
    circuit_.set(instr_rdata_, ram_.read_word(get(instr_addr_)));
    circuit_.set(instr_err_, !ram_.maps(get(instr_addr_)));
  }

  void serve_data_port() {
    circuit_.set(data_rvalid_, get(data_req_));
    if (!get(data_req_)) return;
    const uint32_t address = get(data_addr_) & ~3u;
    if (!get(data_we_)) {
      circuit_.set(data_rdata_, ram_.read_word(address));
    } else if (htif_.claims(address)) {
      htif_.store(address, get(data_wdata_), uint64_t(cycle_));
    } else if (!ram_.maps(address)) {
      throw std::runtime_error("the netlist stored where nothing is mapped");
    } else {
      ram_.write_word(address, get(data_wdata_), get(data_be_));
    }
  }

  void serve_banks() {
    const size_t banks = bank_req_.size();
    for (size_t bank = 0; bank < banks; bank++) {
      if (!circuit_.get(bank_req_, bank, 1)) continue;
      const size_t row_bits = bank_row_.size() / banks;
      const auto address =
          uint32_t(kRamBase + 4 * (banks * circuit_.get(bank_row_, bank * row_bits, row_bits) + bank));
      if (get(bank_we_)) {
        ram_.write_word(address, circuit_.get(bank_wdata_, 32 * bank), 0xf);
      } else {
        circuit_.set(bank_rdata_, ram_.read_word(address), 32 * bank);
      }
    }
  }

  void serve_sram() {
    if (!get(sram_req_)) return;
    if (get(sram_we_)) {
      sram_[get(sram_addr_)] = get(sram_wdata_);
    } else {
      circuit_.set(sram_rdata_, sram_[get(sram_addr_)]);
    }
  }

  const Job job_;
  Ram ram_;
  Htif htif_;
  Circuit &circuit_;
  Meter &meter_;
  const Port instr_req_ = port("instr_req_o"), instr_addr_ = port("instr_addr_o");
  const Port instr_rvalid_ = port("instr_rvalid_i"), instr_rdata_ = port("instr_rdata_i");
  const Port instr_err_ = port("instr_err_i");
  const Port data_req_ = port("data_req_o"), data_addr_ = port("data_addr_o"), data_we_ = port("data_we_o");
  const Port data_be_ = port("data_be_o"), data_wdata_ = port("data_wdata_o");
  const Port data_rvalid_ = port("data_rvalid_i"), data_rdata_ = port("data_rdata_i");
  const Port bank_req_ = port("bank_req_o"), bank_we_ = port("bank_we_o"), bank_row_ = port("bank_row_o");
  const Port bank_wdata_ = port("bank_wdata_o"), bank_rdata_ = port("bank_rdata_i");
  const Port sram_req_ = port("sram.req_i"), sram_we_ = port("sram.we_i"), sram_addr_ = port("sram.addr_i");
  const Port sram_wdata_ = port("sram.wdata_i"), sram_rdata_ = port("sram.rdata_o");
  std::vector<uint32_t> sram_ = std::vector<uint32_t>(size_t(1) << sram_addr_.size());
  int64_t cycle_ = 0;
};

}  // namespace hbs
