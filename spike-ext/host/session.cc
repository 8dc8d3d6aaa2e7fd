#include "host/session.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "host/decode.h"

namespace hbs {
namespace {

constexpr char kStackPaint = char(0xa5);
constexpr uint32_t kMarkerWord = 0x0000'2013;  // slti x0, x0, 0
constexpr Mode kMarkerModes[] = {Mode::kForeground, Mode::kBackground, Mode::kOff};

bool write_file(const std::string &path, const std::string &bytes) {
  std::ofstream out(path, std::ios::binary);
  return bool(out.write(bytes.data(), std::streamsize(bytes.size())).flush());
}

}  // namespace

std::string hex(uint32_t value) {
  char text[11];
  std::snprintf(text, sizeof text, "0x%08x", value);
  return text;
}

std::string unmapped_access(uint32_t address, bool write) {
  return std::string("access fault: a ") + (write ? "store to " : "load from ") + hex(address) +
         ", where nothing is mapped";
}

Session::Session(Job job, Memory &memory)
    : job_(std::move(job)),
      memory_(memory),
      htif_(memory, job_.tohost, job_.fromhost),
      calls_(job_.functions, job_.entry),
      measured_function_(calls_.function_at(job_.measured_function)) {
  memory_.write(job_.stack.start, std::string(job_.stack.size, kStackPaint).data(), job_.stack.size);
  for (const Transfer &load : job_.loads) {
    std::string bytes(load.range.size, 0);
    if (!std::ifstream(load.file, std::ios::binary).read(bytes.data(), load.range.size)) {
      throw std::runtime_error("cannot read " + load.file);
    }
    memory_.write(load.range.start, bytes.data(), bytes.size());
  }
  if (!job_.trace_file.empty()) trace_ = std::make_unique<TraceWriter>(job_.trace_file);
  if (job_.region == Region::kProgram) mode_ = Mode::kForeground;
  if (job_.region == Region::kFunction) follow_measured_function(0);
}

void Session::retire(const Retired &retired) {
  if (is_marker(retired.word)) return marker(retired.word, retired.start, retired.next_start);
  const Cost cost{1, retired.next_start - retired.start, retired.busy, retired.device, retired.waiting};
  account(retired.pc, retired.word, mode_, cost);
  if (!retired.trapped && !transfers_control(retired.word, retired.pc, retired.next_pc)) return;
  const uint64_t key = uint64_t(retired.next_pc | retired.trapped) << 32 | retired.pc;
  auto site = sites_.find(key);
  if (site == sites_.end()) {
    site =
        sites_.emplace(key, calls_.resolve(retired.pc, retired.word, retired.next_pc, retired.trapped)).first;
  }
  if (site->second.kind != CallTracker::Kind::kNone) transfer(site->second, retired.next_start);
}

void Session::account(uint32_t pc, uint32_t word, Mode mode, const Cost &cost) {
  if (mode != Mode::kForeground) return;
  Cost &sum = costs_[uint64_t(word) << 32 | pc];
  sum.count += cost.count;
  sum.cycles += cost.cycles;
  sum.busy += cost.busy;
  sum.device += cost.device;
  sum.waiting += cost.waiting;
}

bool Session::is_marker(uint32_t word) const {
  return job_.region == Region::kMarkers && (word & ~(3u << 20)) == kMarkerWord && word != kMarkerWord;
}

void Session::marker(uint32_t word, uint64_t start, uint64_t next_start) {
  set_mode(kMarkerModes[(word >> 20) - 1], start, next_start);
}

void Session::set_mode(Mode mode, uint64_t end, uint64_t start) {
  if (mode_ != Mode::kOff) {
    (mode_ == Mode::kForeground ? measured_ : background_) += end - span_start_;
    if (spans_.size() < kMaxSpans) spans_.push_back({mode_, end - span_start_});
  }
  mode_ = mode;
  span_start_ = start;
}

void Session::follow_measured_function(uint64_t cycle) {
  const Mode wanted = calls_.is_active(measured_function_) ? Mode::kForeground : Mode::kOff;
  if (wanted == mode_) return;
  set_mode(wanted, cycle, cycle);
  if (wanted == Mode::kForeground) calls_.count_last_call();
}

uint32_t Session::peak_stack() {
  std::string bytes(job_.stack.size, 0);
  memory_.read(job_.stack.start, bytes.data(), bytes.size());
  return uint32_t(bytes.size() - std::min(bytes.find_first_not_of(kStackPaint), bytes.size()) / 4 * 4);
}

void Session::show_progress(uint64_t cycle) const {
  std::printf("progress %llu\n", static_cast<unsigned long long>(cycle));
  // Nobody reads the pipe any more if hbslab was killed, and a simulator must not outlive it.
  if (std::fflush(stdout) != 0) std::_Exit(1);
}

void Session::finish_exit(uint32_t pc, uint64_t cycle) {
  finish(pc, cycle, "exit " + std::to_string(htif_.exit_code().value()));
}

void Session::finish_trap(uint32_t pc, uint64_t cycle, uint32_t cause, uint32_t word) {
  finish(pc, cycle, "trap " + std::to_string(cause) + ' ' + std::to_string(word));
}

void Session::finish_limit(uint32_t pc, uint64_t cycle) { finish(pc, cycle, "limit"); }

void Session::finish_unmapped(uint32_t pc, uint64_t cycle, uint32_t address, bool write) {
  finish_fault(pc, cycle, unmapped_access(address, write));
}

void Session::finish_fault(uint32_t pc, uint64_t cycle, const std::string &reason) {
  finish(pc, cycle, "fault " + reason);
}

void Session::finish(uint32_t pc, uint64_t cycle, const std::string &outcome) {
  if (trace_) trace_->flush();
  set_mode(Mode::kOff, cycle, cycle);
  bool written = write_file("console", htif_.console());
  for (const Transfer &dump : job_.dumps) {
    std::string bytes(dump.range.size, 0);
    memory_.read(dump.range.start, bytes.data(), bytes.size());
    written &= write_file(dump.file, bytes);
  }
  std::ofstream out("report");
  out << "totals " << cycle << ' ' << measured_ << ' ' << background_ << ' ' << peak_stack() << ' '
      << htif_.console_overflowed() << '\n';
  for (const Span &span : spans_)
    out << "span " << (span.mode == Mode::kBackground) << ' ' << span.cycles << '\n';
  for (const auto &[key, cost] : costs_) {
    out << "pc " << uint32_t(key) << ' ' << (key >> 32) << ' ' << cost.count << ' ' << cost.cycles << ' '
        << cost.busy << ' ' << cost.device << ' ' << cost.waiting << '\n';
  }
  calls_.write(out, measured_);
  out << "end " << pc << ' ' << outcome << '\n';
  if (!written || !out.flush()) {
    std::perror("cannot write the report");
    std::_Exit(1);
  }
  std::_Exit(0);
}

}  // namespace hbs
