#include "CutConvs.h"
#include "accel/Target/Tuning.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/ConvForms.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accel::backend {
namespace {

class Cutter {
public:
  Cutter(const Workload &workload, const Workload::Layer &layer, const BackEndProfile &profile,
         bool mayMerge)
      : workload(workload), layer(layer), lanes(layer.lanes), profile(profile), mayMerge(mayMerge),
        outputs(std::ssize(lanes.outputs)), inputs(std::ssize(lanes.inputs)), spans(lanes.groups) {
    for (int32_t lane = 0; lane < inputs; ++lane)
      if (int64_t group = lanes.inputGroup(lane); group >= 0)
        spans[group] = spans[group].hull({lane, lane + 1});
  }

  std::vector<ConvForm> listForms() const;

private:
  bool isAllowed(const ConvForm &form) const;
  std::vector<int64_t> listCuts(bool isAligned) const;
  ConvPiece pieceFor(int64_t first, int64_t end, Interval needed, bool isAligned) const;
  std::vector<ConvPiece> cheapestPieces(bool isAligned, bool takesActivation) const;

  const Workload &workload;
  const Workload::Layer &layer;
  const ConvLanes &lanes;
  const BackEndProfile &profile;
  bool mayMerge;
  int64_t outputs, inputs;
  /// The input lanes of each trained group.
  std::vector<Interval> spans;
};

} // namespace

bool Cutter::isAllowed(const ConvForm &form) const {
  if (form.pieces.empty() || (form.isCut() && profile.equalGroups != EqualGroups::Pieces &&
                              std::ssize(form.pieces) > profile.mostPieces))
    return false;
  return mayMerge || llvm::all_of(form.pieces, [&](const ConvPiece &piece) {
           llvm::SmallDenseSet<int64_t> groups = {-1};
           for (int64_t lane : llvm::seq(piece.outputs))
             groups.insert(lanes.outputGroup(piece.firstOutput + lane));
           for (int64_t lane : llvm::seq(piece.inputs))
             groups.insert(lanes.inputGroup(piece.firstInput + lane));
           return groups.size() <= 2;
         });
}

/// The output lanes at which a piece may start, and then the end.
std::vector<int64_t> Cutter::listCuts(bool isAligned) const {
  std::vector<int64_t> cuts = {0};
  int64_t group = lanes.outputGroup(0), leastWidth = mayMerge ? outputs / tuning::mostCuts : 0;
  for (int64_t lane = 1; lane < outputs; ++lane) {
    int64_t own = lanes.outputGroup(lane);
    bool startsGroup = own >= 0 && std::exchange(group, own) != own;
    if ((isAligned && mayMerge ? lane % profile.alignment == 0 : startsGroup) &&
        lane - cuts.back() > leastWidth)
      cuts.push_back(lane);
  }
  cuts.push_back(outputs);
  return cuts;
}

/// An aligned piece reads whole blocks of channels, and so may share some with its neighbours.
ConvPiece Cutter::pieceFor(int64_t first, int64_t end, Interval needed, bool isAligned) const {
  if (needed.empty())
    needed = {0, 1};
  int64_t step = isAligned ? profile.alignment : 1, from = needed.begin / step * step;
  return {first, end - first, from,
          std::min<int64_t>(llvm::alignTo(needed.end, step), inputs) - from};
}

/// By dynamic programming over the cuts.
std::vector<ConvPiece> Cutter::cheapestPieces(bool isAligned, bool takesActivation) const {
  std::vector<int64_t> cuts = listCuts(isAligned);
  std::vector<Interval> needs(cuts.size() - 1);
  for (auto [index, need] : llvm::enumerate(needs))
    for (int64_t lane : llvm::seq(cuts[index], cuts[index + 1]))
      if (lanes.outputGroup(lane) >= 0)
        need = need.hull(spans[lanes.outputGroup(lane)]);
  struct Best {
    double cost = 0;
    size_t start = 0;
    ConvPiece last;
  };
  std::vector<Best> best(cuts.size(), {HUGE_VAL});
  best.front().cost = 0;
  for (size_t end = 1; end < cuts.size(); ++end) {
    Interval needed;
    for (size_t start = end; start-- > (mayMerge ? 0 : end - 1);) {
      needed = needed.hull(needs[start]);
      ConvPiece piece = pieceFor(cuts[start], cuts[end], needed, isAligned);
      double cost =
          best[start].cost + workload.costOfPiece(layer, piece, isAligned, takesActivation);
      if (cost < best[end].cost)
        best[end] = {cost, start, piece};
    }
  }
  std::vector<ConvPiece> pieces;
  for (size_t end = cuts.size() - 1; end > 0; end = best[end].start)
    pieces.push_back(best[end].last);
  std::reverse(pieces.begin(), pieces.end());
  return pieces;
}

/// The form that it has comes first.
std::vector<ConvForm> Cutter::listForms() const {
  std::vector<ConvForm> forms = {layer.form};
  if (isConstantWithData(weightsOf(layer.conv).trained)) {
    forms.push_back({equalPieces(lanes, 1)});
    for (bool takesActivation : {true, false})
      for (bool isAligned : {true, false})
        if (takesActivation || layer.hasActivation)
          if (ConvForm form = {cheapestPieces(isAligned, takesActivation), false, takesActivation};
              form.isCut())
            forms.push_back(std::move(form));
    int64_t common = profile.equalGroups == EqualGroups::Pieces ? 1 : std::gcd(inputs, outputs);
    for (int64_t blocks = 2; blocks <= common; ++blocks)
      if (common % blocks == 0 && lanes.isBlockDiagonal(blocks))
        forms.push_back({equalPieces(lanes, blocks), /*isOneOp=*/true, /*takesActivation=*/false});
  }
  llvm::erase_if(forms, [&](const ConvForm &form) { return !isAllowed(form); });
  return forms;
}

bool chooseForms(Workload &workload, const BackEndProfile &profile, bool assumeFinite) {
  // A gain that is smaller than this is within the errors of a profile.
  constexpr double leastGain = 0.01;
  for (auto [index, layer] : llvm::enumerate(workload.getLayers())) {
    if (!layer.conv || layer.lanes.groups == 1)
      continue;
    bool mayMerge = assumeFinite || !elementOf(layer.conv->getResult(0)).isFloat();
    std::vector<ConvForm> forms = Cutter(workload, layer, profile, mayMerge).listForms();
    if (forms.empty())
      return false;
    const ConvForm *best = nullptr;
    double toBeat = HUGE_VAL;
    for (const ConvForm &form : forms) {
      workload.setForm(index, form);
      if (double cost = workload.costNear(index); cost < toBeat) {
        toBeat = best ? cost : cost * (1 - leastGain);
        best = &form;
      }
    }
    workload.setForm(index, *best);
  }
  return true;
}

static std::string describe(const ConvForm &form) {
  if (form.pieces.size() == 1)
    return "one dense conv";
  auto [narrowest, widest] =
      std::minmax_element(form.pieces.begin(), form.pieces.end(),
                          [](ConvPiece a, ConvPiece b) { return a.outputs < b.outputs; });
  std::string widths = std::to_string(widest->outputs);
  if (narrowest->outputs != widest->outputs)
    widths = llvm::formatv("{0} to {1}", narrowest->outputs, widths);
  return llvm::formatv(form.isOneOp ? "one op with {0} groups of {1} outputs"
                                    : "{0} convs of {1} outputs",
                       form.pieces.size(), widths);
}

void applyForms(const Workload &workload, const layout::Decisions &decisions) {
  for (const Workload::Layer &layer : workload.getLayers()) {
    if (!layer.conv || layer.lanes.groups == 1)
      continue;
    GroupedConvOp conv = layer.conv;
    const ConvForm &form = layer.form;
    if (decisions)
      decisions.passed(conv.getLoc(), llvm::formatv("the conv's {0} groups become {1}",
                                                    layer.lanes.groups, describe(form))
                                          .str());
    IRRewriter rewriter(conv.getContext());
    if (form.isCut())
      splitConv(rewriter, conv, form.pieces, form.takesActivation);
    else if (std::ssize(form.pieces) != conv.getGroups())
      arrangeConv(conv, layer.lanes, std::ssize(form.pieces));
  }
}

} // namespace accel::backend
