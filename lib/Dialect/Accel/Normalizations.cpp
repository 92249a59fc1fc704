#include "accel/Dialect/Accel/Normalizations.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace accel {

void inheritPlace(Operation *from, Operation *to) {
  for (NamedAttribute attribute : from->getDiscardableAttrs())
    if (attribute.getName().strref().starts_with("accel."))
      to->setDiscardableAttr(attribute.getName(), attribute.getValue());
}

namespace {

class Expansion {
public:
  using enum ElementwiseKind;

  Expansion(RewriterBase &rewriter, Operation *source) : rewriter(rewriter), source(source) {}

  Value softmax(Value x) {
    Value powers = apply(Exp, apply(Sub, {x, spread(reduce(PoolKind::Max, x))}));
    return apply(Div, {powers, spread(reduce(PoolKind::Sum, powers))});
  }
  Value centre(Value x) { return apply(Sub, {x, spread(mean(x))}); }
  Value rmsNorm(Value x, double epsilon) {
    Value variance = apply(Add, {mean(apply(Mul, {x, x})), scalar(epsilon)});
    return apply(Mul, {x, spread(apply(Rsqrt, variance))});
  }

private:
  template <typename Op>
  Value create(auto &&...arguments) {
    auto op = Op::create(rewriter, source->getLoc(), arguments...);
    inheritPlace(source, op);
    return op;
  }
  Value whole() const { return source->getOperand(0); }
  Value scalar(double value) {
    return createSplat(rewriter, source->getLoc(), typeOf(whole()).clone({1, 1, 1, 1}), value);
  }
  Value apply(ElementwiseKind kind, ValueRange inputs) {
    return create<ElementwiseOp>(inputs.front().getType(), kind, inputs);
  }
  Value reduce(PoolKind kind, Value x) { return create<ReduceOp>(withChannels(x, 1), kind, x); }
  Value mean(Value x) {
    return apply(Div, {reduce(PoolKind::Sum, x), scalar(static_cast<double>(channelsOf(x)))});
  }
  Value spread(Value x) {
    return create<ChannelMapOp>(whole().getType(), x, std::vector<int32_t>(channelsOf(whole())));
  }

  RewriterBase &rewriter;
  Operation *source;
};

} // namespace

void expandNormalization(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  Expansion expansion(rewriter, op);
  Value x = op->getOperand(0);
  if (auto norm = dyn_cast<LayerNormOp>(op))
    x = expansion.rmsNorm(expansion.centre(x), norm.getEpsilon());
  else if (auto rms = dyn_cast<RmsNormOp>(op))
    x = expansion.rmsNorm(x, rms.getEpsilon());
  else
    x = expansion.softmax(x);
  x.getDefiningOp()->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  rewriter.replaceOp(op, x);
}

} // namespace accel
