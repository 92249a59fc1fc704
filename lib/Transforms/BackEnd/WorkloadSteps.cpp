// What each layer of a workload is charged for.
#include "Workload.h"

using namespace mlir;

namespace accel::backend {

void Workload::addTraffic(Charges &step, const Buffer &buffer, int64_t width, bool writes,
                          double times) const {
  using enum Charge;
  bool isAligned = buffer.misalignments == 0 || (!writes && width == profile.alignment);
  double bytes =
      times * static_cast<double>(buffer.pixels * buffer.elementBytes *
                                  llvm::alignTo(width, isAligned ? profile.alignment : 1));
  double slowness = buffer.slowness * (buffer.barriers == 0 ? profile.streamedShare : 1);
  constexpr Charge fast[2][2] = {{UnalignedRead, Read}, {UnalignedWrite, Write}};
  constexpr Charge slow[2][2] = {{SlowUnalignedRead, SlowRead}, {SlowUnalignedWrite, SlowWrite}};
  step[fast[writes][isAligned]] += bytes * (1 - slowness);
  step[slow[writes][isAligned]] += bytes * slowness;
  if (width < buffer.width)
    step[writes ? ConcatPiece : Slice] += static_cast<double>(buffer.pixels * width);
}

Charges Workload::stepOf(const Layer &layer, const ConvPiece &piece, const Buffer &input,
                         const Buffer &output, bool chargesAll) const {
  using enum Charge;
  ArrayRef<int64_t> weights = shapeOf(layer.conv->getOperand(1));
  auto taps = static_cast<double>(weights[1] * weights[2]),
       pixels = static_cast<double>(output.pixels);
  auto cells = static_cast<double>(piece.inputs * piece.outputs);
  Charges step;
  step[Op] = 1;
  step[MultiplyAdd] = pixels * taps *
                      static_cast<double>(llvm::alignTo(piece.inputs, profile.inputStep) *
                                          llvm::alignTo(piece.outputs, profile.outputStep));
  step[ConvOutput] = pixels * static_cast<double>(llvm::alignTo(piece.outputs, profile.outputStep));
  step[UnevenInputs] = pixels * taps * cells * unevennessOf(piece.inputs, profile.alignment);
  step[UnevenOutputs] = pixels * taps * cells * unevennessOf(piece.outputs, profile.alignment);
  step[Weight] =
      taps * static_cast<double>(piece.outputs * std::min(piece.inputs, layer.lanes.groupInputs));
  step[InsertedZero] = taps * cells - step[Weight];
  step[Refetch] =
      pixels * static_cast<double>(piece.outputs * std::min(piece.outputs, 4 * profile.alignment));
  addTraffic(step, input, piece.inputs, /*writes=*/false,
             static_cast<double>(llvm::divideCeil(piece.outputs, profile.outputsPerPass)));
  if (taps > 1 || piece.inputs <= 2 * profile.alignment) {
    step[NarrowRead] = step[UnalignedRead];
    step[SlowNarrowRead] = step[SlowUnalignedRead];
  }
  addTraffic(step, output,
             chargesAll && profile.activationWritesConcat ? output.width : piece.outputs,
             /*writes=*/true);
  return step;
}

/// The conv that takes an element-wise layer into its own step: the last that gives it a whole
/// operand which nothing else reads.
const Workload::Layer *Workload::hostOf(const Layer &layer) const {
  const Layer *host = nullptr;
  for (const Access &read : layer.reads)
    if (const Buffer &input = buffers[read.buffer];
        layer.isElementwise && input.barriers == 0 && layers[input.layers.front()].conv)
      host = std::max(host, &layers[input.layers.front()], std::less());
  return host;
}

void Workload::addChained(Charges &step, const Layer &conv) const {
  const Layer &next = layers[buffers[conv.write.buffer].layers.back()];
  if (hostOf(next) != &conv)
    return;
  step[Charge::ChainedElementwise] += Charges(next.own)[Charge::Elementwise];
  for (const Access &read : next.reads)
    if (read.buffer != conv.write.buffer)
      addTraffic(step, buffers[read.buffer], read.width, /*writes=*/false);
}

void Workload::forEachStep(const Layer &layer, function_ref<void(const Charges &)> visit) const {
  if (hostOf(layer))
    return;
  // A conv that takes an element-wise op in writes that op's result in place of its own.
  const Layer &next = layers[buffers[layer.write.buffer].layers.back()];
  Buffer output = buffers[layer.write.buffer];
  if (hostOf(next) == &layer) {
    const Buffer &result = buffers[next.write.buffer];
    std::tie(output.slowness, output.misalignments, output.barriers) =
        std::tie(result.slowness, result.misalignments, result.barriers);
  }
  if (!layer.conv) {
    Charges step = layer.own;
    for (const Access &read : layer.reads)
      addTraffic(step, buffers[read.buffer], read.width, /*writes=*/false);
    addTraffic(step, output,
               layer.hasActivation && profile.activationWritesConcat ? output.width
                                                                     : layer.write.width,
               /*writes=*/true);
    return visit(step);
  }
  const ConvForm &form = layer.form;
  const Buffer &input = buffers[layer.reads.front().buffer];
  bool activatesLater = layer.hasActivation && !form.takesActivation;
  Buffer joined = {output.pixels,   layer.write.width,   output.elementBytes,
                   output.slowness, /*misalignments=*/0, /*barriers=*/1};
  for (const ConvPiece &piece : form.pieces)
    joined.misalignments += piece.firstOutput % profile.alignment != 0;
  for (const ConvPiece &piece : form.pieces) {
    Charges step = stepOf(layer, piece, input, activatesLater ? joined : output,
                          layer.hasActivation && !activatesLater);
    if (form.isOneOp) {
      step[Charge::Group] = std::exchange(step[Charge::Op], 0);
      step[Charge::GroupedMultiplyAdd] = step[Charge::MultiplyAdd];
    }
    // The export resets a float conv's filler lanes.
    if (!assumeFinite && elementOf(layer.conv->getResult(0)).isFloat() &&
        llvm::is_contained(ArrayRef(layer.lanes.inputs).slice(piece.firstInput, piece.inputs),
                           ChannelMap::filler))
      step[Charge::Elementwise] = static_cast<double>(input.pixels * piece.inputs);
    if (!activatesLater)
      addChained(step, layer);
    visit(step);
  }
  if (!activatesLater)
    return;
  Charges step;
  step[Charge::Op] = 1;
  step[Charge::Copy] =
      static_cast<double>(joined.pixels * llvm::alignTo(joined.width, profile.alignment));
  addTraffic(step, joined, joined.width, /*writes=*/false);
  addTraffic(step, output, joined.width, /*writes=*/true);
  addChained(step, layer);
  visit(step);
}

double Workload::costOfPiece(const Layer &layer, const ConvPiece &piece, bool isAligned,
                             bool takesActivation) const {
  auto cut = [&](const Access &access, bool isMisaligned) {
    const Buffer &whole = buffers[access.buffer];
    return Buffer{whole.pixels,
                  whole.width,
                  whole.elementBytes,
                  whole.slowness,
                  /*misalignments=*/isMisaligned,
                  /*barriers=*/1};
  };
  return profile.costOf(
      stepOf(layer, piece, cut(layer.reads.front(), !isAligned || profile.slicesMisalign),
             cut(layer.write, !isAligned), layer.hasActivation && takesActivation));
}

std::vector<Charges> Workload::getSteps() const {
  std::vector<Charges> steps;
  for (const Layer &layer : layers)
    forEachStep(layer, [&](const Charges &step) { steps.push_back(step); });
  return steps;
}

double Workload::cost() const {
  return llvm::sum_of(
      llvm::map_range(getSteps(), [&](const Charges &step) { return profile.costOf(step); }), 0.0);
}

double Workload::costNear(size_t layer) const {
  llvm::SmallSetVector<size_t, 8> near;
  for (const Access &access : {layers[layer].reads.front(), layers[layer].write})
    near.insert_range(buffers[access.buffer].layers);
  for (size_t other : llvm::to_vector(near))
    if (layers[other].isElementwise)
      for (const Access &read : layers[other].reads)
        near.insert(buffers[read.buffer].layers.front());
  double total = 0;
  for (size_t other : near)
    forEachStep(layers[other], [&](const Charges &step) { total += profile.costOf(step); });
  return total;
}

} // namespace accel::backend
