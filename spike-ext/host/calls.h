// Follows calls, returns and tail calls on a shadow stack, and gives each function its total cycles.
#pragma once

#include <cstdint>
#include <map>
#include <ostream>
#include <vector>

#include "host/job.h"

namespace hbs {

class CallTracker {
 public:
  static constexpr int kNoFunction = 0;  // Stands for all code outside the job's functions.

  // Under recursion only the outermost activation adds to `total`.
  struct Tally {
    uint64_t calls = 0, total = 0, since = 0;
    uint32_t depth = 0;

    void enter(uint64_t clock, bool counted) {
      calls += counted;
      if (depth++ == 0) since = clock;
    }
    void leave(uint64_t clock) {
      if (--depth == 0) total += clock - since;
    }
  };

  // A call path, for flame graphs. A recursive call goes back to its earlier place on the path.
  struct Context {
    int parent, function;
    uint64_t self = 0;
  };

  enum class Kind : uint8_t { kNone, kCall, kTailCall, kReturn, kTrap, kTrapReturn };

  // One control transfer, resolved once so that taking it again is cheap.
  struct Site {
    Kind kind = Kind::kNone;
    int function = kNoFunction;  // The one that holds the target.
    uint32_t target = 0, link = 0;
    Tally *edge = nullptr;
    int from_context = -1, to_context = 0;
  };

  CallTracker(const std::vector<Range> &functions, uint32_t entry);

  int function_at(uint32_t pc) const;
  bool is_active(int function) const { return tallies_[function].depth != 0; }
  Site resolve(uint32_t pc, uint32_t word, uint32_t target, bool trapped);

  // `clock` counts measured cycles only. Calls are counted if `counted`.
  void take(Site &site, uint64_t clock, bool counted) {
    contexts_[stack_.back().context].self += clock - last_switch_;
    last_switch_ = clock;
    if (site.kind == Kind::kCall && stack_.size() < kMaxDepth) {
      push(site, site.link, clock, counted);
    } else if (site.kind == Kind::kReturn && stack_.back().kind == Kind::kCall &&
               stack_.back().link == site.target) {
      pop(clock);
    } else {
      take_unusual(site, clock, counted);
    }
  }

  // Counts the call that started the measurement, which was taken while nothing was counted.
  void count_last_call();
  void write(std::ostream &out, uint64_t clock);

 private:
  static constexpr size_t kMaxDepth = 1 << 20, kMaxContexts = 1 << 16;

  struct Frame {
    Kind kind;
    int function, context;
    uint32_t link;
    Tally *edge;
  };

  void push(Site &site, uint32_t link, uint64_t clock, bool counted) {
    if (site.from_context != stack_.back().context) find_context(site);
    tallies_[site.function].enter(clock, counted);
    site.edge->enter(clock, counted);
    stack_.push_back({site.kind, site.function, site.to_context, link, site.edge});
  }
  void pop(uint64_t clock) {
    tallies_[stack_.back().function].leave(clock);
    stack_.back().edge->leave(clock);
    stack_.pop_back();
  }
  void pop_to(size_t depth, uint64_t clock);
  void take_unusual(Site &site, uint64_t clock, bool counted);
  void tail_call(Site &site, uint64_t clock, bool counted);
  void unwind(const Site &site, uint64_t clock);
  void find_context(Site &site);

  const std::vector<Range> functions_;
  std::vector<Tally> tallies_;
  std::map<std::pair<int, int>, Tally> edges_;
  std::vector<Context> contexts_;
  std::map<std::pair<int, int>, int> children_;
  std::vector<Frame> stack_;
  Tally root_edge_;
  uint64_t last_switch_ = 0;
};

}  // namespace hbs
