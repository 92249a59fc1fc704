// The options of every tool that compiles a model.
#ifndef ACCEL_TOOLS_MODELOPTIONS_H
#define ACCEL_TOOLS_MODELOPTIONS_H

#include "accel/Reader/ModelReader.h"

#include "llvm/Support/CommandLine.h"

namespace accel {

namespace cl = llvm::cl;

struct ModelOptions {
  cl::OptionCategory category{"Options"};
  cl::cat in{category};
  cl::opt<std::string> model{cl::Positional, cl::Required, cl::desc("<model.mlir>"), in};
  cl::opt<std::string> target{"target", cl::init("ref16"), cl::value_desc("name or file"), in,
                              cl::desc("The machine to compile for (ref16)")};
  cl::opt<bool> asPublished{"O0", cl::desc("The channel methods as published, and no search"), in};
  cl::opt<std::string> entry{"entry", cl::desc("The function to compile"), in};
  cl::opt<int64_t> batch{"batch", cl::desc("The size of a dynamic batch (1)"), in};
  cl::list<std::string> inputShapes{"input-shape", cl::value_desc("1x224x224x3"), in,
                                    cl::desc("The shape of the next input with dynamic sizes")};

  mlir::FailureOr<Model> readModel(mlir::MLIRContext &context) const {
    ReadOptions read{.entry = entry, .inputShapes = {inputShapes.begin(), inputShapes.end()}};
    if (batch.getNumOccurrences() > 0)
      read.batch = batch;
    return readModelFile(model, context, read);
  }
};

} // namespace accel

#endif // ACCEL_TOOLS_MODELOPTIONS_H
