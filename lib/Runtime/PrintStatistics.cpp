// The statistics as JSON and as a summary, and the trace.
#include "Activity.h"
#include "HostTime.h"
#include "Json.h"
#include "accel/ISA/Fields.h"

#include "llvm/Support/Format.h"

namespace accel {
namespace {

/// Three digits and an SI prefix, such as "16.3 ms".
std::string printMetric(double value, llvm::StringRef unit) {
  constexpr std::array prefixes = {"", "m", "u", "n", "p"};
  size_t prefix = 0;
  for (; value > 0 && value < 1 && prefix + 1 < prefixes.size(); ++prefix)
    value *= 1000;
  int decimals = value < 10 ? 2 : (value < 100 ? 1 : 0);
  return llvm::formatv("{0} {1}{2}", llvm::format("%.*f", decimals, value), prefixes[prefix], unit);
}

void printTrackName(llvm::json::OStream &json, llvm::StringRef kind, size_t core, size_t unit,
                    const std::string &name) {
  json.value(llvm::json::Object{{"ph", "M"},
                                {"name", kind},
                                {"pid", core},
                                {"tid", unit},
                                {"args", llvm::json::Object{{"name", name}}}});
}

void printEvent(llvm::json::OStream &json, const isa::Program &program, size_t core,
                const Activity &activity) {
  llvm::StringRef mnemonic = isa::mnemonicOf(*activity.operation);
  bool hasLayer = activity.layer < program.layers.size();
  json.object([&] {
    json.attribute("ph", "X");
    json.attribute("name", jsonString(hasLayer ? program.layers[activity.layer].name : mnemonic));
    json.attribute("cat", nameOf(activity.unit));
    json.attribute("pid", core);
    json.attribute("tid", static_cast<int>(activity.unit));
    json.attribute("ts", activity.event.start);
    json.attribute("dur", activity.busy());
    json.attributeObject("args", [&] {
      json.attribute("op", mnemonic);
      json.attribute("phase", activity.phase);
      json.attribute("index", activity.index);
      json.attribute("finish", activity.event.finish);
    });
  });
}

} // namespace

void printStatisticsJson(const Statistics &statistics, llvm::raw_ostream &stream) {
  llvm::json::OStream json(stream, /*IndentSize=*/2);
  writeJson(json, statistics);
  stream << '\n';
}

void printSummary(const Statistics &stats, llvm::raw_ostream &stream) {
  auto line = [&](llvm::StringRef label) -> llvm::raw_ostream & {
    return stream << llvm::left_justify(label, 13);
  };
  std::string latency = printMetric(stats.latencySeconds, "s");
  line("cycles") << llvm::formatv("{0:N} on {1}", stats.cycles, stats.target)
                 << (stats.hostCycles == 0 ? " (" + latency + ")" : "");
  if (stats.floorCycles > 0)
    stream << llvm::formatv(", {0:F2}x the floor", static_cast<double>(stats.cycles) /
                                                       static_cast<double>(stats.floorCycles));
  stream << '\n';
  if (stats.hostCycles > 0) {
    line("host cycles") << llvm::formatv("{0:N} (host ops: {1})\n", stats.hostCycles,
                                         stats.hostOps);
    line("latency") << latency << '\n';
  }
  line("utilisation") << llvm::formatv("{0:P1} ({1:N} useful multiply-adds", stats.utilisation,
                                       stats.usefulMacs);
  if (stats.hostMacs > 0)
    stream << llvm::formatv("; the host does {0:N} more, {1:P1} of all", stats.hostMacs,
                            stats.hostMacShare);
  stream << ")\n";
  line("traffic") << printBytes(stats.dramBytes) << " DRAM, " << printBytes(stats.linkBytes)
                  << " links\n";
  line("peak memory") << printBytes(stats.peakScratchpadBytes) << " scratchpad, "
                      << printBytes(stats.peakDramBytes) << " DRAM\n";
  line("energy") << printMetric(stats.energyPj * 1e-12, "J") << " (estimate)\n";
  if (stats.runSeconds)
    line("interpreter") << printMetric(*stats.runSeconds, "s") << '\n';
}

void printTrace(const isa::Program &program, const isa::Timeline &timeline,
                llvm::raw_ostream &stream) {
  std::vector<HostActivity> host = hostActivitiesOf(program, timeline);
  std::vector<std::vector<Activity>> cores = activitiesOf(program, waitForHost(timeline, host));
  llvm::json::OStream json(stream);
  json.object([&] {
    json.attributeArray("traceEvents", [&] {
      for (auto [core, activities] : llvm::enumerate(cores)) {
        auto device = program.target.deviceIndexOf(static_cast<int64_t>(core));
        printTrackName(json, "process_name", core, 0,
                       llvm::formatv("core {0} (device {1})", core, device));
        for (auto [unit, name] : llvm::enumerate(enumNames<isa::Unit>))
          printTrackName(json, "thread_name", core, unit, name);
        for (const Activity &activity : activities)
          printEvent(json, program, core, activity);
      }
      if (!host.empty())
        printTrackName(json, "process_name", cores.size(), 0, "host");
      for (const HostActivity &activity : host) {
        bool hasLayer = activity.layer < program.layers.size();
        json.value(llvm::json::Object{
            {"ph", "X"},
            {"name", jsonString(hasLayer ? program.layers[activity.layer].name : "host")},
            {"cat", "host"},
            {"pid", cores.size()},
            {"tid", 0},
            {"ts", activity.start},
            {"dur", activity.cycles}});
      }
    });
  });
  stream << '\n';
}

} // namespace accel
