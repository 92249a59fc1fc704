// LSTM, GRU and RNN, unrolled over time.
#include "Node.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace accel::onnx {
namespace {

enum Input : uint8_t { X, W, R, B, Lengths, InitialHidden, InitialCell, Peepholes };

/// One direction of a recurrent node.
class Direction {
public:
  Direction(OnnxNode &n, int64_t index, ArrayRef<StringRef> activations)
      : n(n), index(index), activations(activations), width(channelsOf(n[R])),
        recurrence(n.transpose(own(R), {1, 0})) {}

  /// This direction's part of an input, or null.
  Value own(Input input, int64_t axis = 0) {
    if (!n[input])
      return {};
    Shape sizes(shapeOf(n[input]));
    sizes.erase(sizes.begin() + axis);
    return n.reshape(n.slice(n[input], axis, index, 1), sizes);
  }

  /// The input's terms in every gate, for all steps at once. All biases are among them, but one
  /// that a GRU multiplies by its reset gate.
  Value project(Value sequence) {
    Value bias = own(B);
    if (bias) {
      int64_t size = channelsOf(recurrence);
      Value second = n.slice(bias, 0, size, size);
      if (resetsAfter())
        second = n.padAxis(n.slice(second, 0, 0, 2 * width), 0, 0, width, 0);
      bias = n.add(n.slice(bias, 0, 0, size), second);
    }
    return multiply(n, {sequence, n.transpose(own(W), {1, 0}), bias});
  }

  void step(Value terms) {
    if (n.name() == "LSTM")
      stepLstm(n.add(terms, multiply(n, {hidden, recurrence})));
    else if (n.name() == "GRU")
      stepGru(terms);
    else
      hidden = activate(0, n.add(terms, multiply(n, {hidden, recurrence})));
  }

  Value hidden, cell;

private:
  bool resetsAfter() const { return n.integer("linear_before_reset") != 0; }
  Value gate(Value all, int64_t which) {
    return n.slice(all, rankOf(all) - 1, which * width, width);
  }

  Value activate(size_t which, Value x, bool clips = true) {
    if (clips && n.has("clip"))
      x = n.limit(x, -n.real("clip"), n.real("clip"));
    if (activations[which] == "Relu")
      return n.limit(x, 0, HUGE_VAL);
    return activations[which] == "Tanh" ? n.tanh(x) : n.sigmoid(x);
  }

  /// The gates are input, output, forget and cell.
  void stepLstm(Value sums) {
    auto peeking = [&](int64_t which) {
      Value sum = gate(sums, which);
      return activate(0, n[Peepholes] ? n.add(sum, n.mul(gate(own(Peepholes), which), cell)) : sum);
    };
    Value input = peeking(0), forget = n.integer("input_forget") ? n.sub(1, input) : peeking(2);
    cell = n.add(n.mul(forget, cell), n.mul(input, activate(1, gate(sums, 3))));
    if (n.has("cell_clip")) // LiteRT's, not ONNX's.
      cell = n.limit(cell, -n.real("cell_clip"), n.real("cell_clip"));
    hidden = n.mul(peeking(1), activate(2, cell, /*clips=*/false));
  }

  /// The gates are update, reset and hidden.
  void stepGru(Value terms) {
    Value sums =
        multiply(n, {hidden, resetsAfter() ? recurrence : n.slice(recurrence, 1, 0, 2 * width)});
    Value update = activate(0, n.add(gate(terms, 0), gate(sums, 0)));
    Value reset = activate(0, n.add(gate(terms, 1), gate(sums, 1))), memory;
    if (resetsAfter())
      memory = n.mul(reset, n[B] ? n.add(gate(sums, 2), gate(own(B), 5)) : gate(sums, 2));
    else
      memory = multiply(n, {n.mul(reset, hidden), gate(recurrence, 2)});
    Value candidate = activate(1, n.add(gate(terms, 2), memory));
    hidden = n.add(n.mul(n.sub(1, update), candidate), n.mul(update, hidden));
  }

  OnnxNode &n;
  int64_t index;
  ArrayRef<StringRef> activations;
  int64_t width;
  Value recurrence;
};

} // namespace

static Results lowerRecurrent(OnnxNode &n) {
  bool batchFirst = n.integer("layout") != 0;
  Value sequence = batchFirst ? n.moveAxis(n[X], 0, 1) : n[X];
  int64_t steps = shapeOf(sequence)[0], batch = shapeOf(sequence)[1];
  int64_t directions = shapeOf(n[R])[0], width = channelsOf(n[R]);
  int64_t gates = n.name() == "LSTM" ? 4 : n.name() == "GRU" ? 3 : 1;
  if (shapeOf(n[R])[1] != gates * width ||
      shapeOf(n[W]) != Ints{directions, gates * width, channelsOf(sequence)})
    return "its weights have the wrong shapes";
  SmallVector<StringRef> usual = {"Sigmoid", "Tanh", "Tanh"}, named;
  usual = gates == 1 ? SmallVector<StringRef>{"Tanh"}
                     : SmallVector<StringRef>(ArrayRef(usual).take_front(gates - 1));
  llvm::SplitString(n.text("activations"), named, ",");
  if (!llvm::all_of(named, [](StringRef name) {
        return llvm::is_contained({"Relu", "Sigmoid", "Tanh"}, name);
      }))
    return "it has an activation other than Relu, Sigmoid and Tanh";
  if (!named.empty() && named.size() < usual.size() * directions)
    return "it names too few activations";
  bool hasEnds = n[Lengths] && getSplatValue(n[Lengths]) != static_cast<double>(steps);

  std::array<SmallVector<Value>, 3> parts;
  for (int64_t index : llvm::seq(directions)) {
    Direction d(n, index,
                named.empty() ? ArrayRef(usual) : ArrayRef(named).drop_front(index * usual.size()));
    auto initial = [&](Input input) {
      return n[input] ? d.own(input, batchFirst ? 1 : 0)
                      : n.constant({batch, width}, elementOf(sequence), 0);
    };
    d.hidden = initial(InitialHidden);
    d.cell = initial(InitialCell);
    Value terms = d.project(sequence);
    bool isBackward = index == 1 || n.text("direction") == "reverse";
    SmallVector<Value> outputs(steps);
    for (int64_t time : isBackward ? onnx::sequence(steps, steps - 1, -1) : onnx::sequence(steps)) {
      Value hidden = d.hidden, cell = d.cell;
      d.step(n.reshape(n.slice(terms, 0, time, 1), shapeOf(terms).drop_front()));
      Value output = d.hidden;
      if (hasEnds) {
        Value isWithin = n.greater(n.reshape(n[Lengths], {batch, 1}), static_cast<double>(time));
        output = n.select(isWithin, output, 0.0);
        d.hidden = n.select(isWithin, d.hidden, hidden);
        d.cell = n.select(isWithin, d.cell, cell);
      }
      outputs[time] = n.withRank(output, 4);
    }
    parts[0].push_back(n.concat(outputs, 0));
    parts[1].push_back(n.withRank(d.hidden, 3));
    parts[2].push_back(n.withRank(d.cell, 3));
  }
  SmallVector<Value> results = {n.concat(parts[0], 1), n.concat(parts[1], 0),
                                n.concat(parts[2], 0)};
  for (Value &result : results)
    result = batchFirst ? n.moveAxis(result, rankOf(result) - 2, 0) : result;
  return results;
}

void addRecurrent(Patterns &patterns) {
  patterns["GRU"] = patterns["LSTM"] = patterns["RNN"] = {lowerRecurrent};
}

} // namespace accel::onnx
