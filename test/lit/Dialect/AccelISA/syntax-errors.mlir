// Text that does not describe a program.
// RUN: accel-opt %s --split-input-file --verify-diagnostics

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{output: unknown field 'adress'; did you mean 'address'?}}
    accel_isa.load(output = {adress = 16})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{input: memory: expected one of scratchpad, accumulators, dram}}
    accel_isa.load(input = {memory = ram})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{block: rows: expected an integer from -2147483648 to 2147483647}}
    accel_isa.load(block = {rows = 4294967297})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{block: expected fields in braces}}
    accel_isa.load(block = 4)
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{'peer' is given twice}}
    accel_isa.send(peer = 1, peer = 2)
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{a run must rise}}
    accel_isa.select_lanes(mask = [9 to 0])
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{at most 2^22 items}}
    accel_isa.select_lanes(mask = [99999999999 x 0])
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{no field is nested this deeply}}
    accel_isa.select_lanes(mask = [[[[[[[[[[0]]]]]]]]]])
  } }
}

// -----

// expected-error @+1 {{target: custom:1: unknown key 'lane'; did you mean 'lanes'?}}
accel_isa.program(target = "{lane: 8}") {
  accel_isa.phase {}
}

// -----

accel_isa.program() {
  // expected-error @+1 {{contents: expected dense elements of 8, 16, 32 or 64 bits}}
  accel_isa.constant(contents = dense<true> : tensor<8xi1>)
}

// -----

accel_isa.program() {
  accel_isa.phase {
    // expected-error @+1 {{is not one of the target's 1 cores}}
    accel_isa.core 1 {}
  }
}

// -----

accel_isa.program() {
  accel_isa.phase {
    accel_isa.core 0 {}
    // expected-error @+1 {{repeats core 0}}
    accel_isa.core 0 {}
  }
}

// -----

accel_isa.program() {
  accel_isa.phase {
    accel_isa.core 0 {}
    // expected-error @+1 {{a phase's host steps come first}}
    accel_isa.download()
  }
}
