// Every op survives text, the generic form and the program file, byte for byte.
// RUN: accel-translate --isa-to-program %s -o %t.accel
// RUN: accel-translate --program-to-isa %t.accel -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: accel-translate --isa-to-program %t.mlir | cmp - %t.accel
// RUN: accel-opt %s --mlir-print-op-generic | accel-translate --isa-to-program | cmp - %t.accel
// RUN: accel-opt %s --canonicalize --emit-bytecode | accel-translate --isa-to-program | cmp - %t.accel

// CHECK: accel_isa.program(target = "{name: custom, devices: 2, shift_circuit: true}",
// CHECK-SAME: inputs = [0], outputs = [2], dram_bytes = [1280, 0], host_ops = 1)
accel_isa.program(target = "{base: ref16-rot, devices: 2}", inputs = [0], outputs = [2], host_ops = 1) {
  // A field that has its default is left out.
  // CHECK-NEXT: accel_isa.tensor(shape = [1, 2, 2, 10])
  accel_isa.tensor(type = i8, shape = [1, 2, 2, 10])
  accel_isa.tensor(shape = [1, 2, 2, 10])
  accel_isa.tensor(shape = [40])
  // CHECK: accel_isa.tensor(type = f32, shape = [1], contents = dense<[0, 0, -128, 63]> : tensor<4xi8>)
  accel_isa.tensor(type = f32, shape = [1], contents = dense<1.0> : tensor<f32>)
  // CHECK-NEXT: accel_isa.constant(address = 1024, contents = dense<7> : tensor<256xi8>)
  accel_isa.constant(address = 1024, contents = dense<7> : tensor<16x16xi8>)
  // CHECK-NEXT: accel_isa.layer(name = "a \22b\22\0A", kind = "conv", floor_matrix = 0.1, floor_dram = 1.000000e+15 : f64)
  accel_isa.layer(name = "a \"b\"\n", kind = "conv", floor_matrix = 0.1, floor_dram = 1.0e15)
  accel_isa.note(layer = "a", text = "folded")
  accel_isa.memory_sample(scratchpad_bytes = 64)
  accel_isa.phase {
    // CHECK: lanes = [0 to 9, 6 x -1])
    accel_isa.upload(height = 2, width = 2, window = {y = {input_size = 2}, x = {input_size = 2}},
                     lanes = [0, 1, 2 to 9, -1, 5 x -1])
    accel_isa.core 0 {
      // Fields are printed in the schema's order.
      // CHECK: accel_isa.load(output = {row_stride = 16}, block = {rows = 4}, input = {memory = dram, row_stride = 16}) layer 0
      accel_isa.load(input = {row_stride = 16, memory = dram}, block = {rows = 4}, output = {row_stride = 16}) layer 0
      // CHECK-NEXT: rotation = {channels = 10, amount = 3}}, weights = 256, gate = {inputs = [10 x 1, 6 x 0], outputs = [16 x 1]}, moves_data = true)
      accel_isa.matmul(output = {memory = accumulators, type = i32}, input = {rotation = {channels = 10, amount = 3}},
                       weights = 256, gate = {inputs = [10 x 1, 6 x 0], outputs = [16 x 1]}, moves_data = true)
      // An optional field that is zero is still there.
      // CHECK-NEXT: epilogue = {bias = 0, scale = {}, clamp = {low = -128, high = 127}})
      accel_isa.drain(input = {memory = accumulators, type = i32},
                      epilogue = {bias = 0, scale = {}, clamp = {low = -128, high = 127}})
      // CHECK-NEXT: window = {pad_value = -0.0}, weight_type = f32,
      // CHECK-SAME: clamp = {low = 0xFFF0000000000000 : f64, high = 6}, activation = leaky_relu, alpha = 0.10000000149011612})
      accel_isa.depthwise(output = {type = f32}, input = {type = f32}, weight_type = f32, window = {pad_value = -0.0},
                          epilogue = {clamp = {low = 0xFFF0000000000000 : f64, high = 6}, activation = leaky_relu, alpha = 0.1})
      // CHECK-NEXT: accel_isa.pool(kind = average, resume = {type = i32}, divisor = 4)
      accel_isa.pool(kind = average, resume = {type = i32}, divisor = 4)
      // CHECK-NEXT: accel_isa.elementwise(kind = add, inputs = [{}, {operand = {address = 16}, zero_point = -3}])
      accel_isa.elementwise(kind = add, inputs = [{}, {operand = {address = 16}, zero_point = -3}])
      // CHECK-NEXT: accel_isa.select_lanes(if_set = {address = 16}, mask = [8 x 0, 8 x 1])
      accel_isa.select_lanes(if_set = {address = 16}, mask = [8 x 0, 8 x 1])
      // CHECK-NEXT: accel_isa.store(output = {memory = dram})
      accel_isa.store(output = {memory = dram})
      // CHECK-NEXT: accel_isa.send(peer = 1)
      accel_isa.send(peer = 1)
    }
    // CHECK: accel_isa.core 1 {
    // CHECK-NEXT: accel_isa.receive()
    accel_isa.core 1 {
      accel_isa.receive()
    }
  }
  accel_isa.phase {
    // CHECK: accel_isa.download(tensor = 1, height = 2, width = 2, lanes = [0 to 9, 6 x -1])
    accel_isa.download(tensor = 1, height = 2, width = 2, lanes = [0 to 9, 6 x -1])
    // CHECK-NEXT: accel_isa.host_copy(shape = [40], from = {tensor = 1, offset = 39, strides = [-1]}, to = {tensor = 2, strides = [1]})
    accel_isa.host_copy(shape = [40], from = {tensor = 1, offset = 39, strides = [-1]}, to = {tensor = 2, strides = [1]})
    // CHECK-NEXT: accel_isa.host_call(source = "module {}", inputs = [1], outputs = [2])
    accel_isa.host_call(source = "module {}", inputs = [1], outputs = [2])
  }
  accel_isa.phase {}
}
