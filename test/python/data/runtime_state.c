// Runs total.accel, which adds its input to a variable, and resets it on the way.
#include <accel-c/Runtime.h>

#include <assert.h>
#include <stdio.h>

static int addOnes(AccelSession *session) {
  const int32_t ones[] = {1, 1, 1, 1};
  AccelArray array;
  assert(accelSessionGetInput(session, 0, &array));
  array.data = ones;
  assert(accelSessionRun(session, &array, 1) && accelSessionGetOutput(session, 0, &array));
  return *(const int32_t *)array.data;
}

int main(void) {
  AccelSession *session = accelSessionLoad("total.accel", NULL);
  AccelPort port;
  assert(accelSessionGetInputPort(session, 0, &port) && port.scale == 0 && !*port.name);
  assert(!accelSessionGetOutputPort(session, 1, &port));
  int first = addOnes(session), second = addOnes(session);
  accelSessionResetState(session);
  printf("%d %d %d\n", first, second, addOnes(session));
  accelSessionDestroy(session);
}
