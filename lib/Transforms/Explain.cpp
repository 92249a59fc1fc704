#include "Explain.h"

#include "accel/ISA/Timing.h"

#include "mlir/IR/Remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace mlir;
using llvm::formatv;

namespace accel::layout {

Decisions::operator bool() const { return callback || function.getContext()->getRemarkEngine(); }

void Decisions::report(bool isGain, Location loc, StringRef text) const {
  if (callback)
    callback(loc, text);
  auto options =
      remark::RemarkOpts::name(pass).category("accel-layouts").function(function.getName());
  (isGain ? remark::passed : remark::missed)(loc, options) << text;
}

Target targetWithLanes(int64_t lanes) { return {.lanes = lanes, .tileLoadCycles = lanes}; }

static std::string count(int64_t number, StringRef one, StringRef many = "") {
  return formatv("{0} {1}", number,
                 number == 1    ? one.str()
                 : many.empty() ? one.str() + "s"
                                : many.str());
}

static int64_t matrixCyclesOf(const Conv &conv, int64_t tiles, const Target &target) {
  return std::llround(isa::matrixCycles(target, tiles * conv.taps, conv.pixels, conv.type));
}

static std::string describeLanes(const ConvLanes &lanes, int64_t blocks, int64_t rowLanes) {
  int64_t inputs = std::ssize(lanes.inputs), outputs = std::ssize(lanes.outputs);
  bool hasFiller =
      inputs > lanes.groups * lanes.groupInputs || outputs > lanes.groups * lanes.groupOutputs;
  if (blocks == lanes.groups && hasFiller)
    return formatv("padded to {0} and {1}", inputs / blocks, outputs / blocks);
  if (blocks == lanes.groups)
    return inputs / blocks % rowLanes == 0 && outputs / blocks % rowLanes == 0
               ? "aligned as they are"
               : "left unpadded";
  if (inputs <= blocks * rowLanes && outputs <= blocks * rowLanes)
    return formatv("packed {0} to a tile", llvm::divideCeil(lanes.groups, blocks));
  return formatv("{0} in {1} and {2}", hasFiller ? "placed" : "left unpadded",
                 count(rowsFor(inputs, rowLanes), "input row"),
                 count(rowsFor(outputs, rowLanes), "output row"));
}

void explainGroups(const Plan &plan, const Target &target, const Decisions &decisions) {
  for (auto [conv, blocks] : llvm::zip_equal(plan.graph->convs, plan.groups)) {
    Location loc = conv.op->getLoc();
    if (conv.pinned)
      decisions.missed(loc, "the conv keeps its lanes, because the machine computes its weights");
    if (conv.pinned || !conv.isGrouped())
      continue;
    ConvLanes lanes = plan.lanesOf(conv);
    int64_t tiles = lanes.countTiles(target.lanes);
    int64_t unpadded = ConvLanes::trained(lanes.groups, lanes.groupOutputs, lanes.groupInputs)
                           .countTiles(target.lanes);
    int64_t padded = lanes.groups * rowsFor(lanes.groupInputs, target.lanes) *
                     rowsFor(lanes.groupOutputs, target.lanes);
    std::string text = formatv(
        "{0} groups of {1} and {2} are {3}: {4} a tap, {5} cycles (padded {6}, unpadded {7})",
        lanes.groups, count(lanes.groupInputs, "input"), count(lanes.groupOutputs, "output"),
        describeLanes(lanes, blocks, target.lanes), count(tiles, "tile"),
        matrixCyclesOf(conv, tiles, target), matrixCyclesOf(conv, padded, target),
        matrixCyclesOf(conv, unpadded, target));
    decisions.passed(loc, text);
  }
}

void explainRunTimePadding(const Plan &plan, const Decisions &decisions) {
  for (const Read &read : plan.graph->reads) {
    auto isUnchanged = [&](NodeId node) { return node == fromHost || plan[node].isIdentity(); };
    if (plan.needsNoMap(read) || (isUnchanged(read.target) && all_of(read.sources, isUnchanged)))
      continue;
    std::string reason = "the convs on its two sides need different layouts";
    if (read.map)
      reason = formatv("a {0} stands between it and the next conv", nameOfMap(read));
    else if (plan.graph->nodes[read.target].kind == Node::Kind::HostInput)
      reason = formatv("'{0}' needs the source's layout", read.firstUser->getName().getStringRef());
    else if (read.sources.front() == fromHost)
      reason = "its input arrives in the source's layout";
    decisions.missed((read.map ? read.map : read.firstUser)->getLoc(),
                     "a channel map adds or strips filler at run time, because " + reason);
  }
}

StringRef nameOfMap(const Read &read) {
  std::optional<ChannelMap> map = read.map ? channelMapOf(read.map) : std::nullopt;
  if (!map || llvm::is_contained(map->getEntries(), ChannelMap::filler))
    return "change of layout";
  ArrayRef<int32_t> entries = map->getEntries();
  bool isSorted = llvm::is_sorted(entries);
  if (map->getRotation() > 0)
    return "rotation";
  if (isSorted && std::ranges::adjacent_find(entries) != entries.end())
    return "repeat of channels";
  if (isSorted)
    return map->getNumOperands() > 1 ? "concat" : "slice";
  return "shuffle";
}

int64_t shiftCyclesOf(const Read &read, const Target &target) {
  int64_t tiles = countShiftTiles(read.getOriginalMap(), target.lanes);
  return std::llround(isa::matrixCycles(target, tiles, read.pixels, read.type));
}

static std::string describeWork(const Read &read, const ReadWork &work, const Target &target) {
  SmallVector<std::string> parts;
  if (work.rotation)
    parts.push_back("runs on the shift circuit");
  if (work.shiftTiles > 0)
    parts.push_back(formatv("takes {0} ({1:f0} matrix cycles)",
                            count(work.shiftTiles, "shift matrix", "shift matrices"),
                            isa::matrixCycles(target, work.shiftTiles, read.pixels, read.type)));
  if (work.vectorSteps > 0)
    parts.push_back(formatv("takes {0} a pixel ({1:f0} vector cycles)",
                            count(work.vectorSteps, work.rotation ? "step" : "select"),
                            isa::vectorCycles(target, work.vectorSteps * read.pixels, read.type)));
  if (parts.empty())
    return work.onHost ? "is left to the host" : "is read in place, by whole rows";
  return llvm::join(parts, " and ");
}

void explainReads(const Plan &plan, ArrayRef<ReadWork> works, const Pricing &pricing,
                  const Decisions &decisions) {
  for (auto [read, work] : llvm::zip_equal(plan.graph->reads, works)) {
    bool vanishes = plan.needsNoMap(read);
    if (!read.map && (vanishes || work.onHost))
      continue;
    std::string text = formatv("the {0} {1}", nameOfMap(read),
                               vanishes ? "is folded into the layouts around it"
                                        : describeWork(read, work, pricing.target));
    Location loc = (read.map ? read.map : read.firstUser)->getLoc();
    if (work.shiftTiles > 0) {
      decisions.missed(loc,
                       text + (pricing.asPublished ? ", as the published method has it"
                                                   : ", because that is the cheapest way found"));
      continue;
    }
    if (int64_t cycles = shiftCyclesOf(read, pricing.target))
      text += formatv("; shift matrices would take {0} cycles", cycles);
    decisions.passed(loc, text);
  }
}

} // namespace accel::layout
