// Tensors, constants and host steps that are out of bounds.
// RUN: accel-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{there is no tensor 0}}
accel_isa.program(inputs = [0]) {
  accel_isa.phase {}
}

// -----

// expected-error @+1 {{uses 8589934592 bytes of DRAM on device 0, which has 4294967296}}
accel_isa.program(dram_bytes = [8589934592]) {
  accel_isa.phase {}
}

// -----

// expected-error @+1 {{dram_bytes has 2 entries for 1 devices}}
accel_isa.program(dram_bytes = [0, 0]) {
  accel_isa.phase {}
}

// -----

// expected-error @+1 {{the host's tensors pass the limit of 8 GiB}}
accel_isa.program() {
  accel_isa.tensor(shape = [2147483647, 2147483647, 2147483647])
}

// -----

// expected-error @+1 {{tensor 0 has 3 bytes of contents, not 4}}
accel_isa.program() {
  accel_isa.tensor(shape = [4], contents = dense<1> : tensor<3xi8>)
}

// -----

// expected-error @+1 {{32 bytes at address 0 lie outside the program's 16 bytes of DRAM}}
accel_isa.program(dram_bytes = [16]) {
  accel_isa.constant(contents = dense<1> : tensor<32xi8>)
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [1, 2, 2, 10])
  accel_isa.phase {
    // expected-error @+1 {{lanes must list whole rows of 16, not 10 lanes}}
    accel_isa.upload(lanes = [0 to 9])
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [1, 2, 2, 10])
  accel_isa.phase {
    // expected-error @+1 {{a lane names element 10 of 10}}
    accel_isa.upload(lanes = [0 to 15])
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [1, 2, 2, 10])
  accel_isa.phase {
    // expected-error @+1 {{y.input_size must be from 0 to 2, not 3}}
    accel_isa.upload(window = {y = {input_size = 3}}, lanes = [16 x 0])
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [1, 2, 2, 10])
  accel_isa.phase {
    // expected-error @+1 {{there is no device 1}}
    accel_isa.upload(device = 1, lanes = [16 x 0])
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [1, 2, 2, 10])
  accel_isa.phase {
    // expected-error @+1 {{left must be from 0 to 0, not 1}}
    accel_isa.download(width = 2, left = 1, lanes = [16 x 0])
  }
}

// -----

accel_isa.program(inputs = [0]) {
  accel_isa.tensor(shape = [1, 2, 2, 10])
  accel_isa.phase {
    // expected-error @+1 {{it writes tensor 0, an input or a constant}}
    accel_isa.download(lanes = [16 x 0])
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.phase {
    // expected-error @+1 {{a view reaches outside tensor 0}}
    accel_isa.host_copy(shape = [8], from = {strides = [2]}, to = {tensor = 1, strides = [1]})
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.phase {
    // expected-error @+1 {{passes the limit of 2^40 lane steps}}
    accel_isa.host_copy(shape = [1099511627776, 2], from = {strides = [0, 0]}, to = {tensor = 1, strides = [0, 0]})
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.phase {
    // expected-error @+1 {{it writes tensor 1 and has another use for it}}
    accel_isa.host_call(inputs = [1], outputs = [1])
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.phase {
    // expected-error @+1 {{there is no host program 0}}
    accel_isa.host_call(program = 0)
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.program(inputs = [0], outputs = [1]) {
    accel_isa.tensor(shape = [8])
    accel_isa.tensor(shape = [9])
  }
  accel_isa.phase {
    // expected-error @+1 {{its tensors are not those of host program 0}}
    accel_isa.host_call(inputs = [0], outputs = [1], program = 0)
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.program(inputs = [0], outputs = [1]) {
    accel_isa.tensor(shape = [8])
    accel_isa.tensor(shape = [8])
  }
  accel_isa.phase {
    // expected-error @+1 {{it has both a source and a program}}
    accel_isa.host_call(source = "x", inputs = [0], outputs = [1], program = 0)
  }
}

// -----

accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.program() {
    accel_isa.tensor(shape = [8])
    accel_isa.tensor(shape = [8])
    accel_isa.phase {
      accel_isa.host_copy(shape = [600000000000], from = {strides = [0]}, to = {tensor = 1, strides = [0]})
    }
  }
  accel_isa.phase {
    // expected-error @+1 {{passes the limit of 2^40 lane steps}}
    accel_isa.host_call(program = 0)
  }
}

// -----

// expected-error @+1 {{the host's tensors pass the limit of 8 GiB}}
accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.program() {
    accel_isa.tensor(shape = [5, 1073741824])
  }
  accel_isa.program() {
    accel_isa.tensor(shape = [5, 1073741824])
  }
}

// -----

// expected-error @+1 {{host program 0: its target must be ref16}}
accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.program(target = "wide64") {
    accel_isa.tensor(shape = [8])
  }
}

// -----

// expected-error @+1 {{host program 0: it has host calls or host programs of its own}}
accel_isa.program() {
  accel_isa.tensor(shape = [8])
  accel_isa.tensor(shape = [8])
  accel_isa.program() {
    accel_isa.phase {
      accel_isa.host_call()
    }
  }
}
