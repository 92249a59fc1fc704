// Turns a program's instructions into tasks.
#ifndef ACCEL_LIB_INTERPRETER_DECODER_H
#define ACCEL_LIB_INTERPRETER_DECODER_H

#include "Channel.h"
#include "Memories.h"
#include "Task.h"

#include <deque>
#include <map>

namespace accel::interpreter {

class DecodedProgram {
public:
  /// Also tells the memories what the instructions will touch.
  llvm::Error decode(const isa::Program &program, Memories &memories);
  /// Finds the inputs of loads. Must follow anything that moves a constant into its memory.
  void locateSources(const Memories &memories);
  void forgetPackings();
  void dropMessages();

  /// The tasks of each phase, in an order that one thread can execute.
  std::vector<std::vector<Task>> phases;

private:
  int64_t lanes = 0;
  std::deque<Packing> packings;
  /// By sender and receiver.
  std::map<std::pair<int32_t, int32_t>, Channel> channels;
};

/// All instructions of `phase`, in an order that one thread can execute: each receive comes after
/// its send. A core keeps its own order, except that a send passes a receive that waits for it, as
/// it does in the machine's queues.
llvm::Expected<std::vector<Task>> schedule(const isa::Phase &phase, const Target &target);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_DECODER_H
