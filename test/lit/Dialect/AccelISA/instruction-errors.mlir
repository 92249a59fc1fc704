// Instructions that the machine cannot run, or that would leave its memories.
// RUN: accel-opt %s --split-input-file --verify-diagnostics

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{writes bytes [524288, 524304) of the scratchpad, which has 524288}}
    accel_isa.load(output = {address = 524288}, input = {memory = dram})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{reads bytes [-16, 16) of the dram}}
    accel_isa.load(output = {row_stride = 16}, block = {rows = 2}, input = {memory = dram, row_stride = -16})
  } }
}

// -----

accel_isa.program(dram_bytes = [16]) {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{reads bytes [0, 32) of the dram, which has 16}}
    accel_isa.load(output = {type = i16}, input = {memory = dram, type = i16})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{address must be a multiple of the 16 lanes, not 8}}
    accel_isa.load(output = {address = 8}, input = {memory = dram})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{input cannot be in the scratchpad}}
    accel_isa.load()
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{input must be f32, not i8}}
    accel_isa.load(output = {type = f32}, input = {memory = dram})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{block.width must be from 1 to}}
    accel_isa.store(block = {width = 0})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{passes the limit of 2^32 row steps}}
    accel_isa.store(block = {height = 268435456, width = 268435456, rows = 268435456})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{pixel_stride of 1099511627776 reaches outside every memory}}
    accel_isa.store(block = {width = 16777217}, input = {pixel_stride = 1099511627776})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{it writes 16000000 bytes to the scratchpad, which holds 524288}}
    accel_isa.elementwise(block = {width = 1000000}, inputs = [{}])
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{first_line must be from 0 to 3, not 4}}
    accel_isa.store(output = {memory = dram}, input = {ring_lines = 4, first_line = 4})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{the target has no shift circuit}}
    accel_isa.elementwise(inputs = [{operand = {rotation = {channels = 24, amount = 1}}}])
  } }
}

// -----

accel_isa.program(target = "ref16-rot") {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{only a read can be rotated}}
    accel_isa.elementwise(output = {rotation = {channels = 24}}, inputs = [{}])
  } }
}

// -----

accel_isa.program(target = "ref16-rot") {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{reads bytes [524272, 524304)}}
    accel_isa.elementwise(inputs = [{operand = {address = 524272, row_stride = 16, rotation = {channels = 24}}}])
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{output cannot be in the scratchpad}}
    accel_isa.matmul(output = {type = i32})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{output must be i32, not f32}}
    accel_isa.matmul(output = {memory = accumulators, type = f32})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{weight_type cannot be f32 beside i8}}
    accel_isa.matmul(output = {memory = accumulators, type = i32}, weight_type = f32)
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{the format quads is for 8-bit weights only}}
    accel_isa.matmul(output = {memory = accumulators, type = i32}, weight_type = i16)
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{3 rows do not divide into 2 groups}}
    accel_isa.matmul(output = {memory = accumulators, type = i32}, block = {rows = 3}, groups = 2)
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{gate.outputs must have 16 entries, not 0}}
    accel_isa.matmul(output = {memory = accumulators, type = i32}, gate = {inputs = [16 x 1]})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{input_zero_point is 128, which is no i8}}
    accel_isa.matmul(output = {memory = accumulators, type = i32}, input_zero_point = 128)
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{reads bytes [524160, 524416)}}
    accel_isa.matmul(output = {memory = accumulators, type = i32}, weights = 524160)
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{a window's stride must be from 1}}
    accel_isa.depthwise(window = {x = {stride = 0}})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{pad_value is 0.5, which is no i8}}
    accel_isa.depthwise(window = {pad_value = 0.5})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{the accumulators hold i32, i48 or f32, not i8}}
    accel_isa.drain(input = {memory = accumulators})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{a scale is for integers only}}
    accel_isa.drain(output = {type = f32}, input = {memory = accumulators, type = f32}, epilogue = {scale = {}})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{an activation is for floats only}}
    accel_isa.pool(epilogue = {activation = tanh})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{a table needs an 8-bit or i32 output}}
    accel_isa.pool(output = {type = i16}, epilogue = {table = 0})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{a clamp needs low <= high}}
    accel_isa.pool(epilogue = {clamp = {low = 1}})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{an average would divide by zero}}
    accel_isa.pool(kind = average, window = {x = {kernel = 2, dilation = 2, pad = 1}})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{add takes 2 inputs, not 1}}
    accel_isa.elementwise(kind = add, inputs = [{}])
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{there is no exp of i8}}
    accel_isa.elementwise(kind = exp, inputs = [{}])
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{a cast takes no epilogue}}
    accel_isa.elementwise(kind = cast, inputs = [{}], epilogue = {zero_point = 1})
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{mask must have 16 entries, not 15}}
    accel_isa.select_lanes(mask = [15 x 0])
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{layer must be from -1 to -1, not 0}}
    accel_isa.pool() layer 0
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{there is no core 1}}
    accel_isa.send(peer = 1)
  } }
}

// -----

accel_isa.program() {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{a core has no link to itself}}
    accel_isa.send()
  } }
}

// -----

accel_isa.program(target = "{devices: 2}") {
  accel_isa.phase { accel_isa.core 0 {
    // expected-error @+1 {{core 1 has no receive for it}}
    accel_isa.send(peer = 1)
  } }
}

// -----

accel_isa.program(target = "{devices: 2}") {
  accel_isa.phase { accel_isa.core 1 {
    // expected-error @+1 {{core 0 has no send for it}}
    accel_isa.receive()
  } }
}

// -----

accel_isa.program(target = "{devices: 2}") {
  accel_isa.phase {
    accel_isa.core 0 { accel_isa.send(peer = 1, block = {rows = 2}) }
    // expected-error @+1 {{it takes 16 bytes, but instruction 0 of core 0 sends 32}}
    accel_isa.core 1 { accel_isa.receive() }
  }
}
