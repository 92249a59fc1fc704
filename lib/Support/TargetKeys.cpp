#include "TargetKeys.h"

#include "accel/Support/Text.h"

#include "llvm/Support/YAMLParser.h"

#include <charconv>
#include <cmath>

namespace accel {
namespace {

constexpr double kib = 1 << 10, mib = 1 << 20, gib = 1 << 30;

struct Suffix {
  llvm::StringRef name;
  double factor;
};

/// The units of `quantity`, largest first.
llvm::ArrayRef<Suffix> suffixesOf(Quantity quantity) {
  static constexpr Suffix bytes[] = {{"GiB", gib}, {"MiB", mib}, {"KiB", kib}, {"B", 1}};
  static constexpr Suffix hertz[] = {{"GHz", 1e9}, {"MHz", 1e6}, {"kHz", 1e3}, {"Hz", 1}};
  if (quantity == Quantity::Plain || quantity == Quantity::Limit)
    return {};
  return quantity == Quantity::Bytes ? llvm::ArrayRef(bytes) : llvm::ArrayRef(hertz);
}

std::string printQuantity(double value, Quantity quantity) {
  for (const Suffix &suffix : suffixesOf(quantity))
    if (std::fmod(value, suffix.factor) == 0)
      return printNumber(value / suffix.factor) + " " + suffix.name.str();
  return printNumber(value);
}

std::optional<double> parseQuantity(llvm::StringRef text, Quantity quantity) {
  text.consume_front("+");
  double value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc())
    return std::nullopt;
  llvm::StringRef unit = text.drop_front(end - text.begin()).trim();
  if (unit.empty())
    return value;
  for (const Suffix &suffix : suffixesOf(quantity))
    if (unit.equals_insensitive(suffix.name))
      return value * suffix.factor;
  return std::nullopt;
}

llvm::Error checkLimits(const TargetKey &key, double value) {
  if (value >= key.low && value <= key.high)
    return llvm::Error::success();
  return makeError("'{0}' must be from {1} to {2}, not {3}", key.name,
                   printQuantity(key.low, key.quantity), printQuantity(key.high, key.quantity),
                   printQuantity(value, key.quantity));
}

double valueOf(const TargetKey &key) {
  return std::visit([](auto *field) { return static_cast<double>(*field); }, key.field);
}

bool isNone(const TargetKey &key) { return key.quantity == Quantity::Limit && valueOf(key) == 0; }

} // namespace

bool saysNone(llvm::StringRef text) {
  return llvm::is_contained({"none", "null", "~"}, text.lower());
}

llvm::Error TargetKey::parse(llvm::StringRef text) const {
  if (quantity == Quantity::Limit && saysNone(text)) {
    *std::get<double *>(field) = 0;
    return llvm::Error::success();
  }
  if (bool *const *flag = std::get_if<bool *>(&field)) {
    std::optional<bool> value = llvm::yaml::parseBool(text);
    if (!value)
      return makeError("'{0}' takes true or false, not '{1}'", name, text);
    **flag = *value;
    return llvm::Error::success();
  }
  std::optional<double> value = parseQuantity(text, quantity);
  if (!value) {
    constexpr const char *examples[] = {
        "a number such as 16 or 3.75", "a size in B, KiB, MiB or GiB, such as 512 KiB",
        "a frequency in Hz, kHz, MHz or GHz, such as 800 MHz", "a number such as 4, or none"};
    return makeError("'{0}' takes {1}, not '{2}'", name, examples[static_cast<size_t>(quantity)],
                     text);
  }
  if (llvm::Error error = checkLimits(*this, *value))
    return error;
  if (double *const *real = std::get_if<double *>(&field))
    **real = *value;
  else if (*value == std::floor(*value))
    *std::get<int64_t *>(field) = static_cast<int64_t>(*value);
  else
    return makeError("'{0}' takes a whole number{1}, not '{2}'", name,
                     quantity == Quantity::Bytes ? " of bytes" : "", text);
  return llvm::Error::success();
}

llvm::Error TargetKey::verify() const {
  return isNone(*this) ? llvm::Error::success() : checkLimits(*this, valueOf(*this));
}

std::string TargetKey::print() const {
  if (bool *const *flag = std::get_if<bool *>(&field))
    return **flag ? "true" : "false";
  return isNone(*this) ? "none" : printQuantity(valueOf(*this), quantity);
}

std::vector<TargetKey> keysOf(Device &device) {
  return {
      {"clock", &device.clockHz, 1e6, 1e10, "A device's clock", Quantity::Hertz},
      {"scratchpad", &device.scratchpadBytes, 256, 256 * mib, "Each core's scratchpad",
       Quantity::Bytes},
      {"accumulators", &device.accumulatorBytes, 64, 256 * mib, "Each core's accumulators",
       Quantity::Bytes},
      {"dram", &device.dramBytes, 256, 64 * gib, "Each device's DRAM", Quantity::Bytes},
  };
}

std::vector<TargetKey> keysOf(Target &target) {
  auto rate = [](llvm::StringRef name, double &field, llvm::StringRef description) {
    return TargetKey{name, &field, 0.01, 1e6, description};
  };
  auto cycles = [](llvm::StringRef name, int64_t &field, llvm::StringRef description) {
    return TargetKey{name, &field, 0, 100000, description};
  };
  auto cost = [](llvm::StringRef name, double &field, llvm::StringRef description) {
    return TargetKey{name, &field, 0, 1e6, description};
  };
  Costs &costs = target.costs;
  return {
      {"cores_per_device", &target.coresPerDevice, 1, 64, "Cores that share a device's DRAM"},
      {"lanes", &target.lanes, 4, 256, "Lanes in a row, a power of two; a tile is lanes x lanes"},
      {"shift_circuit", &target.shiftCircuit, 0, 1, "Whether units can read channels rotated"},
      {"queue_depth", &target.queueDepth, 1, 4096, "Instructions that each unit's queue holds"},
      cycles("tile_load_cycles", target.tileLoadCycles, "Cycles to load a weight tile"),
      rate("matrix_rows_per_cycle", target.matrixRowsPerCycle, "8-bit rows through a tile"),
      rate("drain_rows_per_cycle", target.drainRowsPerCycle, "Accumulator rows drained"),
      rate("vector_steps_per_cycle", target.vectorStepsPerCycle, "Vector steps on 8-bit rows"),
      rate("dram_bytes_per_cycle", target.dramBytesPerCycle, "A device's loads plus stores"),
      cycles("matrix_latency", target.matrixLatency, "Cycles from the last row to its result"),
      cycles("drain_latency", target.drainLatency, "The same for the drain"),
      cycles("vector_latency", target.vectorLatency, "The same for the vector unit"),
      cycles("dram_latency", target.dramLatency, "The same for a load or a store"),
      rate("device_link_bytes_per_cycle", target.deviceLink.bytesPerCycle,
           "Each device's port out, and its port in"),
      cycles("device_link_latency", target.deviceLink.latency, "Cycles between devices"),
      rate("core_link_bytes_per_cycle", target.coreLink.bytesPerCycle,
           "Each core's ports to the other cores of its device"),
      cycles("core_link_latency", target.coreLink.latency, "Cycles between cores of a device"),
      rate("host_steps_per_cycle", target.hostStepsPerCycle,
           "Multiply-adds or elements of host ops"),
      {"host_unrolls", &target.hostUnrolls, 0, 1, "Whether the host may repeat an input's values"},
      {"scratchpad_rows_per_cycle", &target.scratchpadRowsPerCycle, 0.01, 1e6,
       "A core's reads plus writes, in 8-bit rows", Quantity::Limit},
      {"dram_burst_bytes", &target.dramBurstBytes, 1, 512, "DRAM moves whole, aligned bursts"},
      {"instruction_fetch", &target.instructionFetch, 0, 1, "Whether code has to come from DRAM"},
      cost("mac8_pj", costs.mac8, "Energy of an 8-bit multiply-add or vector lane step"),
      cost("mac16_pj", costs.mac16, "The same on 16 bits"),
      cost("mac32_pj", costs.mac32, "The same on 32 bits or more"),
      cost("sram_byte_pj", costs.sramByte, "Energy of a byte of an on-chip memory"),
      {"sram_reference", &costs.sramReferenceBytes, 1, gib,
       "The capacity at which sram_byte_pj holds", Quantity::Bytes},
      {"sram_exponent", &costs.sramExponent, 0, 2, "That energy grows as capacity to this power"},
      cost("dram_byte_pj", costs.dramByte, "Energy of a byte of DRAM"),
      cost("device_link_byte_pj", costs.deviceLinkByte, "Energy of a byte between devices"),
      cost("core_link_byte_pj", costs.coreLinkByte, "Energy of a byte between a device's cores"),
      cost("multiplier_mm2", costs.multiplierArea, "Area of a multiplier and its adder"),
      cost("rescaler_mm2", costs.rescalerArea, "Area of a lane's 32-bit rescaler"),
      cost("sram_kib_mm2", costs.sramKibArea, "Area of a KiB of on-chip memory"),
      cost("scratchpad_port_mm2", costs.scratchpadPortArea, "Area for a scratchpad byte a cycle"),
      cost("outside_port_mm2", costs.outsidePortArea, "The same for DRAM and links"),
      cost("static_mw_per_mm2", costs.staticMilliwattsPerArea,
           "Static power of a device that is switched on"),
  };
}

} // namespace accel
