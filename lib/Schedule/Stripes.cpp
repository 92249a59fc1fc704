// Paces the layers of a stage, and sizes the rings between them.
#include "Planner.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::schedule {

/// Calls `visit` with each member that reads `tensor`, and what it needs of it.
template <typename Visit>
static void forEachReader(const Profile &profile, const Stage &stage, int32_t tensor, Visit visit) {
  for (const Stage::Member &member : stage.members) {
    const LayerProfile &reader = profile.layers[member.layer];
    for (Read read : reader.reads)
      if (read.tensor == tensor)
        visit(member, reader.needs[read.input]);
  }
}

/// Rounds `progress` up, so that no step does fewer than `leastLines` lines.
static void avoidThinStripes(const LayerProfile &layer, int32_t leastLines,
                             std::vector<int32_t> &progress) {
  int32_t done = 0;
  for (int32_t &lines : progress) {
    if (lines > done) {
      done = std::max(lines, done + leastLines);
      if (layer.lines - done < leastLines)
        done = layer.lines;
    }
    if (done > 0)
      lines = done;
  }
}

void paceStage(const Profile &profile, int32_t stripes, Stage &stage) {
  // Early layers must get ahead by the halos of all later ones. They do so in steps before the
  // first, in which the later layers' progress is negative, so that no step is taller than another.
  int32_t leadSteps = stripes == 1 ? 0 : stripes;
  for (Stage::Member &member : llvm::reverse(stage.members)) {
    const LayerProfile &layer = profile.layers[member.layer];
    std::vector<int32_t> progress(leadSteps + stripes, -layer.lines);
    bool isRead = false;
    forEachReader(
        profile, stage, profile.graph.layers[member.layer].output,
        [&](const Stage::Member &reader, const LineNeeds &needs) {
          isRead = true;
          int64_t stride = profile.graph.layers[reader.layer].window.y.stride;
          for (auto [lines, done] : llvm::zip_equal(progress, reader.progress))
            lines = static_cast<int32_t>(std::max<int64_t>(
                lines, done > 0 ? needs[done - 1].end : needs.front().end + (done - 1) * stride));
        });
    int32_t unit =
        layer.headLines > 0 && layer.headLines * stripes <= layer.lines ? layer.headLines : 1;
    if (!isRead)
      for (auto [step, lines] : llvm::enumerate(progress))
        lines = std::min(layer.lines,
                         unit * ceilDiv((static_cast<int64_t>(step) + 1 - leadSteps) * layer.lines,
                                        int64_t{stripes} * unit));
    progress.back() = layer.lines;
    avoidThinStripes(layer, std::clamp(layer.lines / stripes, 1, layer.leastLines), progress);
    member.progress = std::move(progress);
  }
  for (Stage::Member &member : stage.members)
    for (int32_t &lines : member.progress)
      lines = std::max(lines, 0);
}

int32_t tallestStripe(const Stage::Member &member) {
  int32_t tallest = 0, done = 0;
  for (int32_t lines : member.progress)
    tallest = std::max(tallest, lines - std::exchange(done, lines));
  return tallest;
}

int32_t linesInFlight(const Profile &profile, const Stage &stage, const Stage::Member &producer) {
  int32_t most = 0;
  forEachReader(profile, stage, profile.graph.layers[producer.layer].output,
                [&](const Stage::Member &reader, const LineNeeds &needs) {
                  most = std::max(most, tallestStripe(producer));
                  int32_t done = 0;
                  for (auto [written, next] : llvm::zip_equal(producer.progress, reader.progress)) {
                    if (done < std::ssize(needs))
                      most = std::max(most, written - needs[done].begin);
                    done = next;
                  }
                });
  return most;
}

int32_t ringToShare(const Profile &profile, const Stage &stage, const Stage::Member &member) {
  int32_t tensor = profile.layers[member.layer].overwrites;
  if (tensor < 0)
    return -1;
  bool inStep = llvm::any_of(stage.members, [&](const Stage::Member &other) {
    return profile.graph.layers[other.layer].output == tensor && other.progress == member.progress;
  });
  forEachReader(profile, stage, tensor, [&](const Stage::Member &reader, const LineNeeds &) {
    inStep &= reader.progress == member.progress;
  });
  return inStep ? tensor : -1;
}

} // namespace accel::schedule
