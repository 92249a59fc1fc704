// Runs accel's passes on a model, compiles it and counts its cycles, all from C.
#include "accel-c/Compiler.h"
#include "accel-c/Registration.h"
#include "accel-c/Runtime.h"

#include "mlir-c/Pass.h"

#include <stdio.h>
#include <stdlib.h>

static void writeTo(MlirStringRef bytes, void *file) { fwrite(bytes.data, 1, bytes.length, file); }

static bool runPasses(MlirModule module, const char *pipeline) {
  MlirPassManager passes = mlirPassManagerCreate(mlirModuleGetContext(module));
  bool done =
      mlirLogicalResultIsSuccess(mlirParsePassPipeline(mlirPassManagerGetAsOpPassManager(passes),
                                                       mlirStringRefCreateFromCString(pipeline),
                                                       writeTo, stderr)) &&
      mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module)));
  mlirPassManagerDestroy(passes);
  return done;
}

static AccelSession *compile(MlirModule module, const char *target) {
  char *program = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&program, &size);
  AccelCompileOptions options = {.target = mlirStringRefCreateFromCString(target)};
  bool compiled = mlirLogicalResultIsSuccess(accelCompile(module, options, writeTo, memory));
  fclose(memory);
  AccelSession *session = compiled ? accelSessionLoadBytes(program, size, NULL) : NULL;
  if (compiled && !session)
    fprintf(stderr, "%s\n", accelLastError());
  free(program);
  return session;
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: from-c model.mlir pipeline target\n", stderr);
    return 1;
  }
  accelRegisterPasses();
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  accelRegisterModelDialects(registry);
  mlirDialectHandleInsertDialect(mlirGetDialectHandle__accel__(), registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);

  MlirModule module =
      mlirModuleCreateParseFromFile(context, mlirStringRefCreateFromCString(argv[1]));
  if (mlirModuleIsNull(module))
    return 1;
  AccelSession *session = runPasses(module, argv[2]) ? compile(module, argv[3]) : NULL;
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  if (!session)
    return 1;
  printf("%lld cycles\n", (long long)accelSessionCycles(session));
  accelSessionDestroy(session);
  return 0;
}
