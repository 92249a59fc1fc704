// RUN: accel-opt %s --accel-outline-host=no-host --split-input-file --verify-diagnostics

func.func @needs_the_host(%x: tensor<1x6xi8>) -> tensor<1xi32> {
  // expected-error @below {{tosa.argmax would run on the host, which is ruled out: the machine cannot find}}
  %0 = tosa.argmax %x {axis = 1 : i32} : (tensor<1x6xi8>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @custom(%x: tensor<4xi8>) -> tensor<4xi8> {
  // expected-error @below {{cannot compile the custom operator 'Detect'}}
  %0 = tosa.custom %x {operator_name = "Detect", domain_name = "TFL", implementation_attrs = ""}
      : (tensor<4xi8>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}

// -----

func.func private @elsewhere(tensor<4xi8>) -> tensor<4xi8>
func.func @call(%x: tensor<4xi8>) -> tensor<4xi8> {
  // expected-error @below {{neither the machine nor the host can run func.call}}
  %0 = call @elsewhere(%x) : (tensor<4xi8>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}

// -----

func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  // expected-error @below {{tosa.abs uses 'tensor<?xf32>', whose shape is dynamic}}
  %0 = tosa.abs %x : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @double_result(%x: tensor<4xf32>) -> tensor<4xf64> {
  // expected-error @below {{a program cannot give a result of type 'tensor<4xf64>'}}
  %0 = arith.extf %x : tensor<4xf32> to tensor<4xf64>
  return %0 : tensor<4xf64>
}

// -----

func.func @does_not_lower(%x: tensor<8xf32>, %steps: tensor<i32>) -> tensor<2xf32> {
  %number = tensor.extract %steps[] : tensor<i32>
  %step = arith.index_cast %number : i32 to index
  // expected-error @below {{neither the machine nor the host can run this op: the host needs slices of constant}}
  %0 = tensor.extract_slice %x[0] [2] [%step] : tensor<8xf32> to tensor<2xf32>
  return %0 : tensor<2xf32>
}
