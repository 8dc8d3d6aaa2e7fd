#include "host/calls.h"

#include <algorithm>

#include "host/decode.h"

namespace hbs {
namespace {

// The two link registers of the calling convention: ra, and t0 for millicode.
bool is_link(unsigned reg) { return reg == 1 || reg == 5; }

}  // namespace

CallTracker::CallTracker(const std::vector<Range> &functions, uint32_t entry)
    : functions_(functions), tallies_(functions.size() + 1) {
  const int first = function_at(entry);
  contexts_.push_back({-1, first});
  tallies_[first].enter(0, false);
  root_edge_.enter(0, false);
  stack_.push_back({Kind::kNone, first, 0, 0, &root_edge_});
}

int CallTracker::function_at(uint32_t pc) const {
  const auto after = std::ranges::upper_bound(functions_, pc, {}, &Range::start);
  return after != functions_.begin() && after[-1].contains(pc) ? int(after - functions_.begin())
                                                               : kNoFunction;
}

CallTracker::Site CallTracker::resolve(uint32_t pc, uint32_t word, uint32_t target, bool trapped) {
  const Decoded decoded = decode(word, true);
  const bool jumps = decoded.kind == InsnKind::kJump || decoded.kind == InsnKind::kJumpRegister;
  const int caller = function_at(pc);
  Site site{.function = function_at(target), .target = target, .link = pc + decoded.bytes};
  const bool enters = site.function != kNoFunction && functions_[site.function - 1].start == target;
  if (trapped) {
    site.kind = Kind::kTrap;
  } else if (decoded.kind == InsnKind::kTrapReturn) {
    site.kind = Kind::kTrapReturn;
  } else if (jumps && is_link(decoded.rd) && (enters || site.function != caller)) {
    site.kind = Kind::kCall;
  } else if (decoded.kind == InsnKind::kJumpRegister && is_link(decoded.rs1) && !enters) {
    site.kind = Kind::kReturn;
  } else if (site.function != caller) {
    site.kind = Kind::kTailCall;
  }
  if (site.kind == Kind::kCall || site.kind == Kind::kTailCall || site.kind == Kind::kTrap) {
    site.edge = &edges_[{caller, site.function}];
  }
  return site;
}

void CallTracker::take_unusual(Site &site, uint64_t clock, bool counted) {
  if (site.kind == Kind::kReturn || site.kind == Kind::kTrapReturn) {
    unwind(site, clock);
  } else if (site.kind == Kind::kTrap && stack_.size() < kMaxDepth) {
    push(site, 0, clock, counted);
  } else {
    tail_call(site, clock, counted);
  }
}

// The caller stays on the stack, so its total includes the callee, as the source code reads. Functions
// that tail-call each other in a ring reuse their frames, so the stack stays bounded.
void CallTracker::tail_call(Site &site, uint64_t clock, bool counted) {
  for (size_t depth = stack_.size(); depth > 0; --depth) {
    if (stack_[depth - 1].function == site.function) {
      pop_to(depth, clock);
      tallies_[site.function].calls += counted;
      site.edge->calls += counted;
      return;
    }
    if (stack_[depth - 1].kind != Kind::kTailCall) break;
  }
  push(site, stack_.back().link, clock, counted);
  stack_.back().kind = Kind::kTailCall;
}

void CallTracker::unwind(const Site &site, uint64_t clock) {
  size_t depth = stack_.size();
  if (site.kind == Kind::kTrapReturn) {
    while (depth > 0 && stack_[depth - 1].kind != Kind::kTrap) --depth;
    if (depth > 0) pop_to(depth - 1, clock);
    return;
  }
  while (stack_[depth - 1].kind == Kind::kTailCall) --depth;
  if (stack_[depth - 1].kind == Kind::kCall && stack_[depth - 1].link == site.target) {
    return pop_to(depth - 1, clock);
  }
  // No call of ours returns there: longjmp, or the like. Go back to the function that holds the target.
  for (depth = stack_.size(); depth > 0; --depth) {
    if (stack_[depth - 1].function == site.function) return pop_to(depth, clock);
  }
}

void CallTracker::pop_to(size_t depth, uint64_t clock) {
  while (stack_.size() > depth) pop(clock);
}

void CallTracker::find_context(Site &site) {
  const int parent = site.from_context = stack_.back().context;
  for (site.to_context = parent; site.to_context >= 0; site.to_context = contexts_[site.to_context].parent) {
    if (contexts_[site.to_context].function == site.function) return;
  }
  if (const auto known = children_.find({parent, site.function}); known != children_.end()) {
    site.to_context = known->second;
  } else if (contexts_.size() == kMaxContexts) {
    site.to_context = parent;
  } else {
    site.to_context = children_[{parent, site.function}] = int(contexts_.size());
    contexts_.push_back({parent, site.function});
  }
}

void CallTracker::count_last_call() {
  ++tallies_[stack_.back().function].calls;
  ++stack_.back().edge->calls;
}

void CallTracker::write(std::ostream &out, uint64_t clock) {
  contexts_[stack_.back().context].self += clock - last_switch_;
  pop_to(0, clock);
  // Functions are numbered from 1, in the job's order.
  for (size_t function = 0; function < tallies_.size(); ++function) {
    const Tally &tally = tallies_[function];
    if (tally.calls || tally.total)
      out << "function " << function << ' ' << tally.calls << ' ' << tally.total << '\n';
  }
  for (const auto &[ends, tally] : edges_) {
    if (!tally.calls && !tally.total) continue;
    out << "edge " << ends.first << ' ' << ends.second << ' ' << tally.calls << ' ' << tally.total << '\n';
  }
  for (const Context &context : contexts_) {
    out << "context " << context.parent << ' ' << context.function << ' ' << context.self << '\n';
  }
}

}  // namespace hbs
