#include "HostSegments.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <dlfcn.h>

namespace accel {

static void appendMessage(const char *message, size_t length, void *text) {
  static_cast<std::string *>(text)->append(message, length);
}

llvm::Error HostSegments::loadLibrary(const std::string &path) {
  // Never closed: LLVM does not survive being unloaded.
  void *library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  auto find = [&]<typename Function>(Function &function, const char *name) {
    return (function = reinterpret_cast<Function>(dlsym(library, name))) != nullptr;
  };
  if (library && find(compileSegment, "accelHostCompile") && find(runSegment, "accelHostRun") &&
      find(destroySegment, "accelHostDestroy"))
    return llvm::Error::success();
  return makeError("the program has host ops, and the library that runs them did not load: {0}",
                   dlerror());
}

llvm::Error HostSegments::compile(const SessionOptions &options) {
  for (auto [number, phase] : llvm::enumerate(program.phases)) {
    for (auto [index, step] : llvm::enumerate(phase.host)) {
      const auto *call = std::get_if<isa::HostCall>(&step);
      if (!call || call->program)
        continue;
      if (!destroySegment)
        if (llvm::Error error = loadLibrary(options.hostLibrary))
          return error;
      std::string message;
      Segment segment(compileSegment(call->source.data(), call->source.size(),
                                     options.hostLoopLimit, appendMessage, &message),
                      destroySegment);
      if (!segment)
        return makeError("phase {0}, host step {1} (host_call): {2}", number, index, message);
      segments.emplace(call, std::move(segment));
    }
  }
  return llvm::Error::success();
}

llvm::Error HostSegments::run(const isa::HostCall &call, InputArrays inputs,
                              OutputArrays outputs) const {
  auto buffersOf = [&](llvm::ArrayRef<int32_t> tensors, auto arrays) {
    std::vector<AccelHostBuffer> buffers;
    for (auto [tensor, bytes] : llvm::zip_equal(tensors, arrays))
      buffers.push_back(
          bufferOf({program.tensors[tensor].type, program.tensors[tensor].shape, bytes}));
    return buffers;
  };
  auto in = buffersOf(call.inputs, inputs), out = buffersOf(call.outputs, outputs);
  std::string message;
  if (runSegment(segments.at(&call).get(), in.data(), in.size(), out.data(), out.size(),
                 appendMessage, &message))
    return llvm::Error::success();
  return llvm::createStringError(message);
}

} // namespace accel
