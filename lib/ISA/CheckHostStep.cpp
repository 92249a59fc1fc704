// The verifier's rules for the host's steps.
#include "Checker.h"
#include "accel/Support/ChannelMap.h"

#include <numeric>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace accel::isa {
namespace {

bool repeatsValues(const Upload &upload) {
  // Outputs that lie `apart` share a position if that is a whole number of taps within the kernel.
  auto overlaps = [](const WindowAxis &axis, int64_t outputs) {
    int64_t apart = std::lcm<int64_t>(axis.stride, axis.dilation);
    return apart / axis.stride < outputs && apart / axis.dilation < axis.kernel;
  };
  return overlaps(upload.window.y, upload.height) || overlaps(upload.window.x, upload.width) ||
         repeatsEntries(upload.lanes);
}

struct HostStepChecker {
  Checker &check;

  const HostTensor *tensor(int32_t index, bool written) const {
    const Program &program = check.program;
    if (!check.isIndex("tensor", index, program.tensors.size()))
      return nullptr;
    bool fixed =
        !program.tensors[index].contents.data.empty() || llvm::is_contained(program.inputs, index);
    if (!check.require(!written || !fixed, "it writes tensor {0}, an input or a constant", index))
      return nullptr;
    return &program.tensors[index];
  }

  void view(const HostView &view, const HostTensor &tensor, llvm::ArrayRef<int64_t> shape) const {
    if (!check.require(view.strides.size() == shape.size(), "a view has {0} strides for {1} sizes",
                       view.strides.size(), shape.size()))
      return;
    auto first = static_cast<double>(view.offset), last = first;
    for (auto [size, stride] : llvm::zip_equal(shape, view.strides)) {
      check.inRange("a view's stride", stride, -Checker::maxOffset, Checker::maxOffset);
      (stride < 0 ? first : last) += static_cast<double>(size - 1) * static_cast<double>(stride);
    }
    check.require(first >= 0 && last < elementCount(tensor.shape),
                  "a view reaches outside tensor {0}", view.tensor);
  }

  void operator()(const HostCopy &copy) const {
    const HostTensor *from = tensor(copy.from.tensor, false), *to = tensor(copy.to.tensor, true);
    check.inRange("the rank", std::ssize(copy.shape), 0, 16);
    for (int64_t size : copy.shape)
      check.inRange("a size", size, 1, Checker::maxOffset);
    if (!check.require(from != to, "it copies a tensor to itself"))
      return;
    check.require(byteSize(from->type) == byteSize(to->type), "it copies {0} to {1}",
                  nameOf(from->type), nameOf(to->type));
    view(copy.from, *from, copy.shape);
    view(copy.to, *to, copy.shape);
    check.addWork(elementCount(copy.shape));
  }

  /// The rules that uploads and downloads share. Returns the tensor if they hold.
  template <typename Transfer>
  const HostTensor *transfer(const Transfer &step, bool writesTensor) const {
    const HostTensor *host = tensor(step.tensor, writesTensor);
    if (!host ||
        !check.require(host->shape.size() == 4, "tensor {0} must have rank 4", step.tensor))
      return nullptr;
    check.require(host->type != ElementType::I64, "i64 exists on the host only");
    check.aligned("address", step.address);
    check.inRange("height", step.height, 1, Checker::maxCount);
    check.inRange("width", step.width, 1, Checker::maxCount);
    check.require(!step.lanes.empty() && step.lanes.size() % check.target.lanes == 0,
                  "lanes must list whole rows of {0}, not {1} lanes", check.target.lanes,
                  step.lanes.size());
    double elements =
        elementCount({host->shape[0], step.height, step.width, std::ssize(step.lanes)});
    checkDramRange(check, step.device, step.address,
                   elements * static_cast<double>(byteSize(host->type)));
    return check.addWork(elements) && check.addDramAccess() ? host : nullptr;
  }

  void lanes(llvm::ArrayRef<int32_t> lanes, double elements) const {
    for (int32_t lane : lanes)
      check.require(lane >= -1 && lane < elements, "a lane names element {0} of {1:F0}", lane,
                    elements);
  }

  void operator()(const Upload &upload) const {
    const HostTensor *host = transfer(upload, false);
    if (!host || !check.window(upload.window, upload.height, upload.width, host->type))
      return;
    check.inRange("the window's y.input_size", upload.window.y.inputSize, 0, host->shape[1]);
    check.inRange("the window's x.input_size", upload.window.x.inputSize, 0, host->shape[2]);
    double patch = elementCount({upload.window.taps(), host->shape[3]});
    check.require(patch <= Checker::maxCount, "a patch passes the limit of 2^28 elements");
    lanes(upload.lanes, patch);
    if (check.ok() && !check.target.hostUnrolls)
      check.require(!repeatsValues(upload),
                    "it writes a value twice, and the target's host_unrolls is false");
  }

  void operator()(const Download &download) const {
    const HostTensor *host = transfer(download, true);
    if (!host)
      return;
    check.inRange("top", download.top, 0, host->shape[1] - download.height);
    check.inRange("left", download.left, 0, host->shape[2] - download.width);
    lanes(download.lanes, static_cast<double>(host->shape[3]));
  }

  void callProgram(const HostCall &call, int32_t index) const {
    const Program &caller = check.program;
    check.require(call.source.empty(), "it has both a source and a program");
    if (!check.isIndex("host program", index, caller.hostPrograms.size()))
      return;
    const Program &callee = caller.hostPrograms[index];
    auto fits = [&](int32_t given, int32_t taken) {
      const HostTensor &a = caller.tensors[given], &b = callee.tensors[taken];
      return check.addWork(elementCount(a.shape)) && a.type == b.type && a.shape == b.shape;
    };
    check.require(llvm::all_of_zip(call.inputs, callee.inputs, fits) &&
                      llvm::all_of_zip(call.outputs, callee.outputs, fits),
                  "its tensors are not those of host program {0}", index);
    check.addWork(check.hostProgramWork[index]);
  }

  void operator()(const HostCall &call) const {
    llvm::DenseSet<int32_t> used;
    for (int32_t input : call.inputs)
      if (tensor(input, false))
        used.insert(input);
    for (int32_t output : call.outputs)
      if (tensor(output, true))
        check.require(used.insert(output).second, "it writes tensor {0} and has another use for it",
                      output);
    for (const HostWork &work : call.work) {
      check.inRange("a layer of its work", work.layer, -1, std::ssize(check.program.layers) - 1);
      check.inRange("its steps", work.steps, 0, INT64_MAX);
      check.inRange("its macs", work.macs, 0, work.steps);
      check.inRange("its bytes", work.bytes, 0, INT64_MAX);
    }
    if (call.program)
      callProgram(call, *call.program);
  }
};

} // namespace

void checkHostStep(Checker &checker, const HostStep &step) {
  std::visit(HostStepChecker{checker}, step);
}

} // namespace accel::isa
