// Puts a program's figures into the page. The page's script draws them.
#include "accel/Runtime/Report.h"

#include "../Activity.h"
#include "../HostTime.h"
#include "../Json.h"
#include "accel/ISA/Fields.h"

template <>
inline constexpr auto accel::schema<accel::Advice> =
    Schema{"advice", Field{"text", &Advice::text}, Field{"cycles", &Advice::cycles},
           Field{"layers", &Advice::layers}};

namespace accel {
namespace {

/// report.html, with its style and scripts in place.
constexpr llvm::StringRef page =
#include "ReportPage.inc"
    ;

/// For each unit of a core, the start, end and layer of each stretch of work, in one flat list.
std::vector<std::vector<int64_t>> tracksOf(llvm::ArrayRef<Activity> activities) {
  std::vector<std::vector<int64_t>> tracks(isa::numUnits);
  for (const Activity &activity : activities) {
    std::vector<int64_t> &track = tracks[static_cast<size_t>(activity.unit)];
    auto layer = static_cast<int64_t>(activity.layer);
    if (!track.empty() && track.back() == layer && track[track.size() - 2] == activity.event.start)
      track[track.size() - 2] = activity.event.end;
    else
      track.insert(track.end(), {activity.event.start, activity.event.end, layer});
  }
  return tracks;
}

std::string dataOf(const isa::Program &program, const isa::Timeline &timeline,
                   const Statistics &statistics) {
  const Target &target = program.target;
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream);
  json.object([&] {
    writeJsonAttribute(json, "stats", statistics);
    writeJsonAttribute(json, "advice", adviceOn(program, statistics));
    writeJsonAttribute(json, "layers", program.layers);
    writeJsonAttribute(json, "notes", program.notes);
    writeJsonAttribute(json, "memory", program.memory);
    writeJsonAttribute(json, "target_file", printTarget(target));
    json.attribute("lanes", target.lanes);
    double dramRate = 0;
    json.attributeArray("scratchpad_bytes", [&] {
      for (const Device &device : target.devices) {
        json.value(device.scratchpadBytes);
        dramRate += target.dramBytesPerCycle * device.clockHz / target.devices.front().clockHz;
      }
    });
    json.attribute("dram_bytes_per_cycle", dramRate);
    std::vector<HostActivity> host = hostActivitiesOf(program, timeline);
    json.attributeArray("host_track", [&] {
      for (const HostActivity &work : host)
        for (int64_t entry :
             {work.start, work.start + work.cycles, static_cast<int64_t>(work.layer)})
          json.value(entry);
    });
    json.attributeArray("tracks", [&] {
      for (const std::vector<Activity> &activities :
           activitiesOf(program, waitForHost(timeline, host)))
        writeJson(json, tracksOf(activities));
    });
  });
  return text;
}

} // namespace

void printReport(const isa::Program &program, const isa::Timeline &timeline,
                 const Statistics &statistics, llvm::raw_ostream &stream) {
  auto [before, after] = page.split("{{data}}");
  stream << before;
  // Without a "<", no name can end the script element that holds the data.
  for (char c : dataOf(program, timeline, statistics))
    c == '<' ? stream << "\\u003c" : stream << c;
  stream << after;
}

} // namespace accel
