// RUN: accel-opt %s --accel-simplify | FileCheck %s

!map = tensor<1x2x2x2xf32>
!lanes = tensor<1x1x1x2xf32>

// CHECK-LABEL: func.func @relu6
// CHECK-NEXT: accel.clamp %arg0 {high = 6.000000e+00 : f64, low = 0.000000e+00 : f64}
// CHECK-NEXT: return
func.func @relu6(%x: !map) -> !map {
  %zero = arith.constant dense<0.0> : !lanes
  %six = arith.constant dense<6.0> : !lanes
  %0 = accel.elementwise maximum %x, %zero : (!map, !lanes) -> !map
  %1 = accel.elementwise minimum %six, %0 : (!lanes, !map) -> !map
  return %1 : !map
}

// CHECK-LABEL: func.func @silu_by_exp
// CHECK-NEXT: accel.activation silu %arg0
// CHECK-NEXT: return
func.func @silu_by_exp(%x: !map) -> !map {
  %one = arith.constant dense<1.0> : !lanes
  %0 = accel.elementwise negate %x : (!map) -> !map
  %1 = accel.elementwise exp %0 : (!map) -> !map
  %2 = accel.elementwise add %1, %one : (!map, !lanes) -> !map
  %3 = accel.elementwise div %x, %2 : (!map, !map) -> !map
  return %3 : !map
}

// CHECK-LABEL: func.func @hard_swish_as_onnx_writes_it
// CHECK-NEXT: accel.activation hard_swish %arg0
// CHECK-NEXT: return
func.func @hard_swish_as_onnx_writes_it(%x: !map) -> !map {
  %sixth = arith.constant dense<0.166666672> : !lanes
  %half = arith.constant dense<0.5> : !lanes
  %0 = accel.elementwise mul %x, %sixth : (!map, !lanes) -> !map
  %1 = accel.elementwise add %0, %half : (!map, !lanes) -> !map
  %2 = accel.clamp %1 {low = 0.0, high = 1.0} : !map
  %3 = accel.elementwise mul %2, %x : (!map, !map) -> !map
  return %3 : !map
}

// CHECK-LABEL: func.func @gelu
// CHECK-NEXT: accel.activation gelu %arg0
// CHECK-NEXT: return
func.func @gelu(%x: !map) -> !map {
  %root = arith.constant dense<1.41421354> : !lanes
  %one = arith.constant dense<1.0> : !lanes
  %half = arith.constant dense<0.5> : !lanes
  %0 = accel.elementwise div %x, %root : (!map, !lanes) -> !map
  %1 = accel.elementwise erf %0 : (!map) -> !map
  %2 = accel.elementwise add %one, %1 : (!lanes, !map) -> !map
  %3 = accel.elementwise mul %x, %half : (!map, !lanes) -> !map
  %4 = accel.elementwise mul %3, %2 : (!map, !map) -> !map
  return %4 : !map
}

// CHECK-LABEL: func.func @gelu_tanh
// CHECK-NEXT: accel.activation gelu_tanh %arg0
// CHECK-NEXT: return
func.func @gelu_tanh(%x: !map) -> !map {
  %three = arith.constant dense<3.0> : !lanes
  %cubic = arith.constant dense<0.044715> : !lanes
  %slope = arith.constant dense<0.797884583> : !lanes
  %half = arith.constant dense<0.5> : !lanes
  %0 = accel.elementwise pow %x, %three : (!map, !lanes) -> !map
  %1 = accel.elementwise mul %0, %cubic : (!map, !lanes) -> !map
  %2 = accel.elementwise add %x, %1 : (!map, !map) -> !map
  %3 = accel.elementwise mul %2, %slope : (!map, !lanes) -> !map
  %4 = accel.activation tanh %3 : !map
  %5 = accel.elementwise mul %4, %half : (!map, !lanes) -> !map
  %6 = accel.elementwise add %5, %half : (!map, !lanes) -> !map
  %7 = accel.elementwise mul %x, %6 : (!map, !map) -> !map
  return %7 : !map
}

// CHECK-LABEL: func.func @leaky_relu
// CHECK-NEXT: accel.activation leaky_relu %arg0 {alpha = 2.500000e-01 : f64}
// CHECK-NEXT: return
func.func @leaky_relu(%x: !map) -> !map {
  %zero = arith.constant dense<0.0> : !lanes
  %slope = arith.constant dense<0.25> : !lanes
  %0 = accel.elementwise maximum %x, %zero : (!map, !lanes) -> !map
  %1 = accel.elementwise minimum %x, %zero : (!map, !lanes) -> !map
  %2 = accel.elementwise mul %1, %slope : (!map, !lanes) -> !map
  %3 = accel.elementwise add %0, %2 : (!map, !map) -> !map
  return %3 : !map
}

// CHECK-LABEL: func.func @prelu
// CHECK: %[[SCALED:.+]] = accel.elementwise mul %arg0
// CHECK-NEXT: accel.elementwise maximum %arg0, %[[SCALED]]
// CHECK-NEXT: return
func.func @prelu(%x: !map) -> !map {
  %zero = arith.constant dense<0.0> : !lanes
  %slopes = arith.constant dense<[[[[0.25, -0.5]]]]> : !lanes
  %0 = accel.elementwise greater %zero, %x : (!lanes, !map) -> tensor<1x2x2x2xi1>
  %1 = accel.elementwise mul %slopes, %x : (!lanes, !map) -> !map
  %2 = accel.elementwise select %0, %1, %x : (tensor<1x2x2x2xi1>, !map, !map) -> !map
  return %2 : !map
}

// CHECK-LABEL: func.func @a_gate_on_another_tensor
// CHECK-NEXT: accel.activation sigmoid %arg1
// CHECK-NEXT: accel.elementwise mul %arg0
func.func @a_gate_on_another_tensor(%x: !map, %y: !map) -> !map {
  %0 = accel.activation sigmoid %y : !map
  %1 = accel.elementwise mul %x, %0 : (!map, !map) -> !map
  return %1 : !map
}
