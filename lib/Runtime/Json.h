// Writes the statistics, and any other struct with a schema, as JSON.
#ifndef ACCEL_LIB_RUNTIME_JSON_H
#define ACCEL_LIB_RUNTIME_JSON_H

#include "accel/Runtime/Statistics.h"
#include "accel/Support/Schema.h"
#include "accel/Support/Text.h"

#include "llvm/Support/JSON.h"

namespace accel {

// clang-format off
template <> inline constexpr auto schema<Energy> = Schema{
    "energy",
    Field{"arithmetic", &Energy::arithmetic},
    Field{"on_chip", &Energy::onChip},
    Field{"dram", &Energy::dram},
    Field{"links", &Energy::links},
    Field{"leakage", &Energy::leakage}};

template <> inline constexpr auto schema<LayerStatistics> = Schema{
    "layer_statistics",
    Field{"name", &LayerStatistics::name},
    Field{"kind", &LayerStatistics::kind},
    Field{"split", &LayerStatistics::split},
    Field{"cycles", &LayerStatistics::cycles},
    Field{"overlap_cycles", &LayerStatistics::overlapCycles},
    Field{"start", &LayerStatistics::start},
    Field{"finish", &LayerStatistics::finish},
    Field{"floor_cycles", &LayerStatistics::floorCycles},
    Field{"useful_macs", &LayerStatistics::usefulMacs},
    Field{"utilisation", &LayerStatistics::utilisation},
    Field{"dram_bytes", &LayerStatistics::dramBytes},
    Field{"link_bytes", &LayerStatistics::linkBytes},
    Field{"shift_rows", &LayerStatistics::shiftRows},
    Field{"energy_pj", &LayerStatistics::energyPj},
    Field{"bound", &LayerStatistics::bound},
    Field{"instructions", &LayerStatistics::instructions},
    Field{"busy", &LayerStatistics::busy},
    Field{"type", &LayerStatistics::type},
    Field{"peak_macs_per_cycle", &LayerStatistics::peakMacsPerCycle},
    Field{"host_cycles", &LayerStatistics::hostCycles}};

template <> inline constexpr auto schema<CoreStatistics> = Schema{
    "core_statistics",
    Field{"core", &CoreStatistics::core},
    Field{"device", &CoreStatistics::device},
    Field{"instructions", &CoreStatistics::instructions},
    Field{"peak_scratchpad_bytes", &CoreStatistics::peakScratchpadBytes},
    Field{"busy", &CoreStatistics::busy}};

template <> inline constexpr auto schema<DeviceStatistics> = Schema{
    "device_statistics",
    Field{"device", &DeviceStatistics::device},
    Field{"on", &DeviceStatistics::on},
    Field{"peak_scratchpad_bytes", &DeviceStatistics::peakScratchpadBytes},
    Field{"peak_dram_bytes", &DeviceStatistics::peakDramBytes},
    Field{"dram_busy", &DeviceStatistics::dramBusy},
    Field{"port_out_busy", &DeviceStatistics::portOutBusy},
    Field{"port_in_busy", &DeviceStatistics::portInBusy},
    Field{"area_mm2", &DeviceStatistics::areaMm2}};

template <> inline constexpr auto schema<LinkStatistics> = Schema{
    "link_statistics",
    Field{"from", &LinkStatistics::from},
    Field{"to", &LinkStatistics::to},
    Field{"bytes", &LinkStatistics::bytes},
    Field{"busy", &LinkStatistics::busy}};

template <> inline constexpr auto schema<Statistics> = Schema{
    "statistics",
    Field{"target", &Statistics::target},
    Field{"cycles", &Statistics::cycles},
    Field{"host_cycles", &Statistics::hostCycles},
    Field{"floor_cycles", &Statistics::floorCycles},
    Field{"barrier_floor_cycles", &Statistics::barrierFloorCycles},
    Field{"baseline_cycles", &Statistics::baselineCycles},
    Field{"latency_seconds", &Statistics::latencySeconds},
    Field{"frames_per_second", &Statistics::framesPerSecond},
    Field{"useful_macs", &Statistics::usefulMacs},
    Field{"host_macs", &Statistics::hostMacs},
    Field{"host_mac_share", &Statistics::hostMacShare},
    Field{"peak_macs_per_cycle", &Statistics::peakMacsPerCycle},
    Field{"utilisation", &Statistics::utilisation},
    Field{"dram_bytes", &Statistics::dramBytes},
    Field{"link_bytes", &Statistics::linkBytes},
    Field{"shift_rows", &Statistics::shiftRows},
    Field{"host_ops", &Statistics::hostOps},
    Field{"host_bytes", &Statistics::hostBytes},
    Field{"instructions", &Statistics::instructions},
    Field{"fetched_bytes", &Statistics::fetchedBytes},
    Field{"peak_scratchpad_bytes", &Statistics::peakScratchpadBytes},
    Field{"peak_dram_bytes", &Statistics::peakDramBytes},
    Field{"energy_pj", &Statistics::energyPj},
    Field{"energy", &Statistics::energy},
    Field{"area_mm2", &Statistics::areaMm2},
    Field{"run_seconds", &Statistics::runSeconds},
    Field{"busy", &Statistics::busy},
    Field{"devices", &Statistics::devices},
    Field{"cores", &Statistics::cores},
    Field{"links", &Statistics::links},
    Field{"layers", &Statistics::layers}};
// clang-format on

/// Names come from users' files, and may hold any bytes.
inline llvm::json::Value jsonString(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

template <typename T>
void writeJson(llvm::json::OStream &json, const T &value);

template <typename T>
void writeJsonAttribute(llvm::json::OStream &json, llvm::StringRef name, const T &value) {
  json.attributeBegin(name);
  writeJson(json, value);
  json.attributeEnd();
}

template <typename T>
void writeJson(llvm::json::OStream &json, const T &value) {
  if constexpr (Described<T>) {
    json.object([&] {
      forEachField<T>([&](const auto &f) { writeJsonAttribute(json, f.name, value.*f.member); });
    });
  } else if constexpr (std::is_same_v<T, BusyCycles>) {
    json.object([&] {
      for (auto [unit, cycles] : llvm::zip_equal(enumNames<isa::Unit>, value))
        json.attribute(unit, cycles);
    });
  } else if constexpr (isInstanceOf<T, std::vector>) {
    json.array([&] {
      for (const auto &item : value)
        writeJson(json, item);
    });
  } else if constexpr (isInstanceOf<T, std::optional>) {
    value ? writeJson(json, *value) : json.value(nullptr);
  } else if constexpr (std::is_same_v<T, std::string>) {
    json.value(jsonString(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    json.rawValue(printNumber(value));
  } else {
    json.value(value);
  }
}

} // namespace accel

#endif // ACCEL_LIB_RUNTIME_JSON_H
