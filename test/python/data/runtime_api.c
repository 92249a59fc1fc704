// Uses the runtime's C API on conv.accel, the conv of docs/isa.md, and prints its statistics.
#include <accel-c/Runtime.h>

#include <assert.h>
#include <stdio.h>
#include <string.h>

static AccelSession *loadFromMemory(const char *path) {
  static char bytes[1 << 16];
  FILE *file = fopen(path, "rb");
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  assert(!accelSessionLoadBytes(bytes, size - 1, NULL) && strstr(accelLastError(), "cut short"));
  return accelSessionLoadBytes(bytes, size, &(AccelSessionOptions){.check = true});
}

static int firstOutput(const AccelSession *session) {
  AccelArray output;
  assert(accelSessionGetOutput(session, 0, &output));
  assert(output.type == AccelTypeI8 && output.rank == 4 && output.bytes == 1600);
  return *(const int8_t *)output.data;
}

int main(void) {
  assert(!accelSessionLoad("missing.accel", NULL) && strstr(accelLastError(), "missing.accel"));
  AccelSession *session = loadFromMemory("conv.accel");
  assert(accelSessionNumInputs(session) == 2 && accelSessionNumOutputs(session) == 1);
  assert(accelSessionCycles(session) == 1585);

  AccelStep step;
  int32_t sum = 5 * 1024;
  assert(accelSessionStep(session, &step) == -1 && !accelSessionFinish(session));
  assert(!accelSessionRead(session, 0, AccelMemoryDram, 0, &sum, sizeof sum));

  static int8_t eights[2304];
  memset(eights, 8, sizeof eights);
  AccelArray inputs[3];
  assert(accelSessionGetInput(session, 0, &inputs[0]) &&
         accelSessionGetInput(session, 1, &inputs[1]));
  assert(!accelSessionGetInput(session, 2, &inputs[2]));
  inputs[0].data = inputs[1].data = eights;
  assert(!accelSessionRun(session, inputs, 1) && strstr(accelLastError(), "takes 2 inputs"));
  assert(accelSessionRun(session, inputs, 2));
  assert(!accelSessionRead(session, 0, 3, 0, &sum, sizeof sum) &&
         strstr(accelLastError(), "no memory 3"));
  assert(firstOutput(session) == 4 * 16 * 8 * 8 / 1024); // A corner has four taps.

  // A sum that is changed between the matmul and the drain reaches the output.
  assert(accelSessionStart(session, inputs, 2));
  assert(accelSessionStep(session, &step) == 1 && accelSessionStep(session, &step) == 1);
  assert(!accelSessionWrite(session, 0, AccelMemoryAccumulators, 65535, &sum, sizeof sum));
  assert(accelSessionWrite(session, 0, AccelMemoryAccumulators, 0, &sum, sizeof sum));
  assert(accelSessionFinish(session));
  assert(firstOutput(session) == 5);

  assert(strstr(accelSessionTraceJson(session), "\"cat\":\"matrix\""));
  assert(strstr(accelSessionReportHtml(session), "\"cycles\":1585"));
  puts(accelSessionStatsJson(session));
  accelSessionDestroy(session);
}
