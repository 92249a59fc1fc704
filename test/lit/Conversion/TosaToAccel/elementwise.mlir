// RUN: accel-opt %s --convert-tosa-to-accel | FileCheck %s --implicit-check-not=tosa.

!map = tensor<1x2x3x4xf32>
!lanes = tensor<1x1x1x4xf32>
!ints = tensor<1x2x3x4xi32>
!shorts = tensor<1x2x3x4xi16>
!bytes = tensor<1x2x3x4xi8>
!flags = tensor<1x2x3x4xi1>

// CHECK-LABEL: func.func @abs(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise abs %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @abs(%a: !map) -> !map {
  %y = tosa.abs %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @ceil(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise ceil %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @ceil(%a: !map) -> !map {
  %y = tosa.ceil %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @floor(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise floor %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @floor(%a: !map) -> !map {
  %y = tosa.floor %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @exp(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise exp %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @exp(%a: !map) -> !map {
  %y = tosa.exp %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @log(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise log %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @log(%a: !map) -> !map {
  %y = tosa.log %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @sin(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise sin %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @sin(%a: !map) -> !map {
  %y = tosa.sin %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @cos(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cos %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @cos(%a: !map) -> !map {
  %y = tosa.cos %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @erf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise erf %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @erf(%a: !map) -> !map {
  %y = tosa.erf %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @reciprocal(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise reciprocal %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @reciprocal(%a: !map) -> !map {
  %y = tosa.reciprocal %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @rsqrt(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise rsqrt %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @rsqrt(%a: !map) -> !map {
  %y = tosa.rsqrt %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @cast(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xi8>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @cast(%a: !bytes) -> !map {
  %y = tosa.cast %a : (!bytes) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @clz(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise clz %arg0 : (tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @clz(%a: !ints) -> !ints {
  %y = tosa.clz %a : (!ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @bitwise_not(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %arg0 : (tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @bitwise_not(%a: !ints) -> !ints {
  %y = tosa.bitwise_not %a : (!ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @logical_not(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %arg0 : (tensor<1x2x3x4xi1>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @logical_not(%a: !flags) -> !flags {
  %y = tosa.logical_not %a : (!flags) -> !flags
  return %y : !flags
}

// CHECK-LABEL: func.func @add(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise add %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @add(%a: !map, %b: !map) -> !map {
  %y = tosa.add %a, %b : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @sub(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise sub %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @sub(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.sub %a, %b : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @intdiv(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise div %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @intdiv(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.intdiv %a, %b : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @pow(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise pow %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @pow(%a: !map, %b: !map) -> !map {
  %y = tosa.pow %a, %b : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @maximum(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise maximum %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @maximum(%a: !map, %b: !map) -> !map {
  %y = tosa.maximum %a, %b : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @minimum(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise minimum %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @minimum(%a: !map, %b: !map) -> !map {
  %y = tosa.minimum %a, %b : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @bitwise_and(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise and %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @bitwise_and(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.bitwise_and %a, %b : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @bitwise_or(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise or %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @bitwise_or(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.bitwise_or %a, %b : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @bitwise_xor(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise xor %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @bitwise_xor(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.bitwise_xor %a, %b : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @logical_and(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise and %arg0, %arg1 : (tensor<1x2x3x4xi1>, tensor<1x2x3x4xi1>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @logical_and(%a: !flags, %b: !flags) -> !flags {
  %y = tosa.logical_and %a, %b : (!flags, !flags) -> !flags
  return %y : !flags
}

// CHECK-LABEL: func.func @logical_or(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise or %arg0, %arg1 : (tensor<1x2x3x4xi1>, tensor<1x2x3x4xi1>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @logical_or(%a: !flags, %b: !flags) -> !flags {
  %y = tosa.logical_or %a, %b : (!flags, !flags) -> !flags
  return %y : !flags
}

// CHECK-LABEL: func.func @logical_xor(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise xor %arg0, %arg1 : (tensor<1x2x3x4xi1>, tensor<1x2x3x4xi1>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @logical_xor(%a: !flags, %b: !flags) -> !flags {
  %y = tosa.logical_xor %a, %b : (!flags, !flags) -> !flags
  return %y : !flags
}

// CHECK-LABEL: func.func @logical_left_shift(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise shift_left %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @logical_left_shift(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.logical_left_shift %a, %b : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @logical_right_shift(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise shift_right_logical %arg0, %arg1
// CHECK-SAME: : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @logical_right_shift(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.logical_right_shift %a, %b : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @equal(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise equal %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @equal(%a: !map, %b: !map) -> !flags {
  %y = tosa.equal %a, %b : (!map, !map) -> !flags
  return %y : !flags
}

// CHECK-LABEL: func.func @greater(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @greater(%a: !map, %b: !map) -> !flags {
  %y = tosa.greater %a, %b : (!map, !map) -> !flags
  return %y : !flags
}

// CHECK-LABEL: func.func @greater_equal(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater_equal %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @greater_equal(%a: !map, %b: !map) -> !flags {
  %y = tosa.greater_equal %a, %b : (!map, !map) -> !flags
  return %y : !flags
}

// CHECK-LABEL: func.func @select(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise select %arg0, %arg1, %arg2
// CHECK-SAME: : (tensor<1x2x3x4xi1>, tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @select(%a: !flags, %b: !map, %c: !map) -> !map {
  %y = tosa.select %a, %b, %c : (!flags, !map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @maximum_ignoring_nan(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise max_num %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @maximum_ignoring_nan(%a: !map, %b: !map) -> !map {
  %y = tosa.maximum %a, %b {nan_mode = IGNORE} : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @minimum_ignoring_nan(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise min_num %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @minimum_ignoring_nan(%a: !map, %b: !map) -> !map {
  %y = tosa.minimum %a, %b {nan_mode = IGNORE} : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @integers_have_no_nan(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise maximum %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @integers_have_no_nan(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.maximum %a, %b {nan_mode = IGNORE} : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @right_shift(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise shift_right %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @right_shift(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.arithmetic_right_shift %a, %b {round = false} : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @rounding_right_shift(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise shift_right_round %arg0, %arg1
// CHECK-SAME: : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @rounding_right_shift(%a: !ints, %b: !ints) -> !ints {
  %y = tosa.arithmetic_right_shift %a, %b {round = true} : (!ints, !ints) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @widening_mul(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise mul %arg0, %arg1 : (tensor<1x2x3x4xi8>, tensor<1x2x3x4xi8>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @widening_mul(%a: !bytes, %b: !bytes) -> !ints {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.mul %a, %b, %shift : (!bytes, !bytes, tensor<1xi8>) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @shifted_mul(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise mul %arg0, %arg1 {shift = 7 : i64}
// CHECK-SAME: : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @shifted_mul(%a: !ints, %b: !ints) -> !ints {
  %shift = "tosa.const"() <{values = dense<7> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.mul %a, %b, %shift : (!ints, !ints, tensor<1xi8>) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @pixels_broadcast(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise add %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x1x1x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @pixels_broadcast(%a: !map, %b: !lanes) -> !map {
  %y = tosa.add %a, %b : (!map, !lanes) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @channels_are_repeated(
// CHECK-NEXT: %[[B:.+]] = accel.channel_map %arg1 [0, 0, 0, 0] : (tensor<1x2x3x1xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise add %arg0, %[[B]] : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @channels_are_repeated(%a: !map, %b: tensor<1x2x3x1xf32>) -> !map {
  %y = tosa.add %a, %b : (!map, tensor<1x2x3x1xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @negate(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise negate %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @negate(%a: !map) -> !map {
  %zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.negate %a, %zp, %zp : (!map, tensor<1xf32>, tensor<1xf32>) -> !map
  return %y : !map
}

// -(a - 3) + 5 is 8 - a, and a rescale by 1 saturates it.
// CHECK-LABEL: func.func @negate_bytes(
// CHECK-DAG: %[[ZP:.+]] = arith.constant dense<8> : tensor<1x1x1x4xi32>
// CHECK-DAG: %[[WIDE:.+]] = accel.elementwise sub %[[ZP]], %arg0 : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK-DAG: %[[M:.+]] = arith.constant dense<1073741824> : tensor<4xi32>
// CHECK-DAG: %[[S:.+]] = arith.constant dense<30> : tensor<4xi8>
// CHECK-DAG: %[[Y:.+]] = accel.rescale %[[WIDE]], %[[M]], %[[S]] : {{.*}} -> tensor<1x2x3x4xi8>
// CHECK: return %[[Y]]
func.func @negate_bytes(%a: !bytes) -> !bytes {
  %from = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %to = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.negate %a, %from, %to : (!bytes, tensor<1xi8>, tensor<1xi8>) -> !bytes
  return %y : !bytes
}

// CHECK-LABEL: func.func @sigmoid(
// CHECK-NEXT: %[[Y:.+]] = accel.activation sigmoid %arg0 : tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @sigmoid(%a: !map) -> !map {
  %y = tosa.sigmoid %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @tanh(
// CHECK-NEXT: %[[Y:.+]] = accel.activation tanh %arg0 : tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @tanh(%a: !map) -> !map {
  %y = tosa.tanh %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @clamp(
// CHECK-NEXT: %[[Y:.+]] = accel.clamp %arg0 {high = 1.000000e+02 : f64, low = -5.000000e+00 : f64} : tensor<1x2x3x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @clamp(%a: !bytes) -> !bytes {
  %y = tosa.clamp %a {min_val = -5 : i8, max_val = 100 : i8} : (!bytes) -> !bytes
  return %y : !bytes
}

// CHECK-LABEL: func.func @clamp_ignoring_nan(
// CHECK-NEXT: %[[Y:.+]] = accel.clamp %arg0 {high = 6.000000e+00 : f64, ignore_nan, low = 0.000000e+00 : f64} : tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @clamp_ignoring_nan(%a: !map) -> !map {
  %y = tosa.clamp %a {min_val = 0.0 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @table(
// CHECK-DAG: %[[T:.+]] = arith.constant dense<7> : tensor<256xi8>
// CHECK-DAG: %[[Y:.+]] = accel.table %arg0, %[[T]] : (tensor<1x2x3x4xi8>, tensor<256xi8>) -> tensor<1x2x3x4xi8>
// CHECK: return %[[Y]]
func.func @table(%a: !bytes) -> !bytes {
  %table = "tosa.const"() <{values = dense<7> : tensor<256xi8>}> : () -> tensor<256xi8>
  %y = tosa.table %a, %table : (!bytes, tensor<256xi8>) -> !bytes
  return %y : !bytes
}

// CHECK-LABEL: func.func @interpolated_table(
// CHECK-DAG: %[[T:.+]] = arith.constant dense<7> : tensor<513xi16>
// CHECK-DAG: %[[Y:.+]] = accel.table %arg0, %[[T]] : (tensor<1x2x3x4xi16>, tensor<513xi16>) -> tensor<1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @interpolated_table(%a: !shorts) -> !ints {
  %table = "tosa.const"() <{values = dense<7> : tensor<513xi16>}> : () -> tensor<513xi16>
  %y = tosa.table %a, %table : (!shorts, tensor<513xi16>) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @rescale_per_channel(
// CHECK-DAG: %[[M:.+]] = arith.constant dense<[11, 12, 13, 14]> : tensor<4xi32>
// CHECK-DAG: %[[S:.+]] = arith.constant dense<[32, 33, 34, 35]> : tensor<4xi8>
// CHECK-DAG: %[[Y:.+]] = accel.rescale %arg0, %[[M]], %[[S]] {double_round, output_zp = -3 : i64} : {{.*}} -> tensor<1x2x3x4xi8>
// CHECK: return %[[Y]]
func.func @rescale_per_channel(%a: !ints) -> !bytes {
  %multiplier = "tosa.const"() <{values = dense<[11, 12, 13, 14]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %shift = "tosa.const"() <{values = dense<[32, 33, 34, 35]> : tensor<4xi8>}> : () -> tensor<4xi8>
  %from = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %to = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.rescale %a, %multiplier, %shift, %from, %to {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true,
        input_unsigned = false, output_unsigned = false}
      : (!ints, tensor<4xi32>, tensor<4xi8>, tensor<1xi32>, tensor<1xi8>) -> !bytes
  return %y : !bytes
}

// The bytes -128 and -56 are the unsigned zero points 128 and 200.
// CHECK-LABEL: func.func @rescale_unsigned_by_16_bits(
// CHECK-DAG: %[[M:.+]] = arith.constant dense<16384> : tensor<4xi32>
// CHECK-DAG: %[[S:.+]] = arith.constant dense<15> : tensor<4xi8>
// CHECK-DAG: %[[Y:.+]] = accel.rescale %arg0, %[[M]], %[[S]] {input_unsigned, input_zp = 128 : i64, output_unsigned, output_zp = 200 : i64} : {{.*}} -> tensor<1x2x3x4xi8>
// CHECK: return %[[Y]]
func.func @rescale_unsigned_by_16_bits(%a: !bytes) -> !bytes {
  %multiplier = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
  %shift = "tosa.const"() <{values = dense<15> : tensor<1xi8>}> : () -> tensor<1xi8>
  %from = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %to = "tosa.const"() <{values = dense<-56> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.rescale %a, %multiplier, %shift, %from, %to {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false,
        input_unsigned = true, output_unsigned = true}
      : (!bytes, tensor<1xi16>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> !bytes
  return %y : !bytes
}
