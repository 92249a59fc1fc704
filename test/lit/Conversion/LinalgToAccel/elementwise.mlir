// RUN: accel-opt %s --convert-linalg-to-accel | FileCheck %s --implicit-check-not=linalg.

!map = tensor<1x2x3x4xf32>
!halves = tensor<1x2x3x4xf16>
!ints = tensor<1x2x3x4xi32>
!shorts = tensor<1x2x3x4xi16>
!bytes = tensor<1x2x3x4xi8>
!flags = tensor<1x2x3x4xi1>
#all = affine_map<(n, h, w, c) -> (n, h, w, c)>

// CHECK-LABEL: func.func @absf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise abs %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @absf(%a: !map) -> !map {
  %y = math.absf %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @ceil(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise ceil %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @ceil(%a: !map) -> !map {
  %y = math.ceil %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @floor(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise floor %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @floor(%a: !map) -> !map {
  %y = math.floor %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @exp(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise exp %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @exp(%a: !map) -> !map {
  %y = math.exp %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @log(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise log %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @log(%a: !map) -> !map {
  %y = math.log %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @sin(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise sin %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @sin(%a: !map) -> !map {
  %y = math.sin %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @cos(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cos %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @cos(%a: !map) -> !map {
  %y = math.cos %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @erf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise erf %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @erf(%a: !map) -> !map {
  %y = math.erf %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @rsqrt(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise rsqrt %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @rsqrt(%a: !map) -> !map {
  %y = math.rsqrt %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @sqrt(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise sqrt %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @sqrt(%a: !map) -> !map {
  %y = math.sqrt %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @negf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise negate %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @negf(%a: !map) -> !map {
  %y = arith.negf %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @absi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise abs %arg0 : (tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @absi(%a: !ints) -> !ints {
  %y = math.absi %a : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @ctlz(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise clz %arg0 : (tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @ctlz(%a: !ints) -> !ints {
  %y = math.ctlz %a : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @powf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise pow %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @powf(%a: !map, %b: !map) -> !map {
  %y = math.powf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @addf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise add %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @addf(%a: !map, %b: !map) -> !map {
  %y = arith.addf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @subf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise sub %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @subf(%a: !map, %b: !map) -> !map {
  %y = arith.subf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @mulf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise mul %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @mulf(%a: !map, %b: !map) -> !map {
  %y = arith.mulf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @divf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise div %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @divf(%a: !map, %b: !map) -> !map {
  %y = arith.divf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @maximumf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise maximum %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @maximumf(%a: !map, %b: !map) -> !map {
  %y = arith.maximumf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @minimumf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise minimum %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @minimumf(%a: !map, %b: !map) -> !map {
  %y = arith.minimumf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @maxnumf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise max_num %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @maxnumf(%a: !map, %b: !map) -> !map {
  %y = arith.maxnumf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @minnumf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise min_num %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @minnumf(%a: !map, %b: !map) -> !map {
  %y = arith.minnumf %a, %b : !map
  return %y : !map
}

// CHECK-LABEL: func.func @addi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise add %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @addi(%a: !ints, %b: !ints) -> !ints {
  %y = arith.addi %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @subi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise sub %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @subi(%a: !ints, %b: !ints) -> !ints {
  %y = arith.subi %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @muli(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise mul %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @muli(%a: !ints, %b: !ints) -> !ints {
  %y = arith.muli %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @divsi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise div %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @divsi(%a: !ints, %b: !ints) -> !ints {
  %y = arith.divsi %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @maxsi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise maximum %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @maxsi(%a: !ints, %b: !ints) -> !ints {
  %y = arith.maxsi %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @minsi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise minimum %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @minsi(%a: !ints, %b: !ints) -> !ints {
  %y = arith.minsi %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @andi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise and %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @andi(%a: !ints, %b: !ints) -> !ints {
  %y = arith.andi %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @ori(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise or %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @ori(%a: !ints, %b: !ints) -> !ints {
  %y = arith.ori %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @xori(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise xor %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @xori(%a: !ints, %b: !ints) -> !ints {
  %y = arith.xori %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @shli(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise shift_left %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @shli(%a: !ints, %b: !ints) -> !ints {
  %y = arith.shli %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @shrsi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise shift_right %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @shrsi(%a: !ints, %b: !ints) -> !ints {
  %y = arith.shrsi %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @shrui(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise shift_right_logical %arg0, %arg1
// CHECK-SAME: : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @shrui(%a: !ints, %b: !ints) -> !ints {
  %y = arith.shrui %a, %b : !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @tanh(
// CHECK-NEXT: %[[Y:.+]] = accel.activation tanh %arg0 : tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @tanh(%a: !map) -> !map {
  %y = math.tanh %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @extf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xf16>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @extf(%a: !halves) -> !map {
  %y = arith.extf %a : !halves to !map
  return %y : !map
}

// CHECK-LABEL: func.func @truncf(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf16>
// CHECK-NEXT: return %[[Y]]
func.func @truncf(%a: !map) -> !halves {
  %y = arith.truncf %a : !map to !halves
  return %y : !halves
}

// CHECK-LABEL: func.func @extsi(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xi8>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @extsi(%a: !bytes) -> !ints {
  %y = arith.extsi %a : !bytes to !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @trunci(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @trunci(%a: !ints) -> !bytes {
  %y = arith.trunci %a : !ints to !bytes
  return %y : !bytes
}

// CHECK-LABEL: func.func @sitofp(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @sitofp(%a: !ints) -> !map {
  %y = arith.sitofp %a : !ints to !map
  return %y : !map
}

// CHECK-LABEL: func.func @uitofp_of_flags(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xi1>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @uitofp_of_flags(%a: !flags) -> !map {
  %y = arith.uitofp %a : !flags to !map
  return %y : !map
}

// CHECK-LABEL: func.func @extui(
// CHECK-DAG: %[[WIDE:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xi8>) -> tensor<1x2x3x4xi32>
// CHECK-DAG: %[[MASK:.+]] = arith.constant dense<255> : tensor<1x1x1x4xi32>
// CHECK-DAG: %[[Y:.+]] = accel.elementwise and %[[WIDE]], %[[MASK]] : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @extui(%a: !bytes) -> !ints {
  %y = arith.extui %a : !bytes to !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @trunci_to_flags(
// CHECK-DAG: %[[ONE:.+]] = arith.constant dense<1> : tensor<1x1x1x4xi32>
// CHECK-DAG: %[[BIT:.+]] = accel.elementwise and %arg0, %[[ONE]] :
// CHECK-DAG: %[[SET:.+]] = arith.constant dense<1> : tensor<1x1x1x4xi32>
// CHECK-DAG: %[[Y:.+]] = accel.elementwise equal %[[BIT]], %[[SET]] : {{.*}} -> tensor<1x2x3x4xi1>
// CHECK: return %[[Y]]
func.func @trunci_to_flags(%a: !ints) -> !flags {
  %y = arith.trunci %a : !ints to !flags
  return %y : !flags
}

// The machine's cast rounds to even, so the value is rounded towards zero ahead of it.
// CHECK-LABEL: func.func @fptosi(
// CHECK-DAG: %[[ZERO:.+]] = arith.constant dense<0.000000e+00> : tensor<1x1x1x4xf32>
// CHECK-DAG: %[[POSITIVE:.+]] = accel.elementwise greater %arg0, %[[ZERO]] :
// CHECK-DAG: %[[DOWN:.+]] = accel.elementwise floor %arg0 :
// CHECK-DAG: %[[UP:.+]] = accel.elementwise ceil %arg0 :
// CHECK-DAG: %[[WHOLE:.+]] = accel.elementwise select %[[POSITIVE]], %[[DOWN]], %[[UP]] :
// CHECK-DAG: %[[Y:.+]] = accel.elementwise cast %[[WHOLE]] : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @fptosi(%a: !map) -> !ints {
  %y = arith.fptosi %a : !map to !ints
  return %y : !ints
}

// Values up to 1/2 become a zero of their sign, and those above 2^23 are whole already.
// CHECK-LABEL: func.func @roundeven(
// CHECK-DAG: %[[ABS:.+]] = accel.elementwise abs %arg0 :
// CHECK-DAG: %[[INT:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi32>
// CHECK-DAG: %[[WHOLE:.+]] = accel.elementwise cast %[[INT]] : (tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xf32>
// CHECK-DAG: %[[ZERO:.+]] = arith.constant dense<0.000000e+00> : tensor<1x1x1x4xf32>
// CHECK-DAG: %[[SIGNED:.+]] = accel.elementwise mul %arg0, %[[ZERO]] :
// CHECK-DAG: %[[LIMIT:.+]] = arith.constant dense<0x4B000000> : tensor<1x1x1x4xf32>
// CHECK-DAG: %[[FITS:.+]] = accel.elementwise greater_equal %[[LIMIT]], %[[ABS]] :
// CHECK-DAG: %[[ROUNDED:.+]] = accel.elementwise select %[[FITS]], %[[WHOLE]], %arg0 :
// CHECK-DAG: %[[HALF:.+]] = arith.constant dense<5.000000e-01> : tensor<1x1x1x4xf32>
// CHECK-DAG: %[[SMALL:.+]] = accel.elementwise greater_equal %[[HALF]], %[[ABS]] :
// CHECK-DAG: %[[Y:.+]] = accel.elementwise select %[[SMALL]], %[[SIGNED]], %[[ROUNDED]] :
// CHECK: return %[[Y]]
func.func @roundeven(%a: !map) -> !map {
  %y = math.roundeven %a : !map
  return %y : !map
}

// CHECK-LABEL: func.func @cmpf_oeq(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise equal %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_oeq(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf oeq, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpf_ogt(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_ogt(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf ogt, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpf_oge(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater_equal %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_oge(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf oge, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpf_olt(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater %arg1, %arg0 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_olt(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf olt, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpf_ole(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater_equal %arg1, %arg0 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_ole(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf ole, %a, %b : !map
  return %y : !flags
}

// An unordered comparison holds for NaN, so it is the negation of the opposite one.
// CHECK-LABEL: func.func @cmpf_une(
// CHECK-NEXT: %[[C:.+]] = accel.elementwise equal %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %[[C]] :
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_une(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf une, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpf_ugt(
// CHECK-NEXT: %[[C:.+]] = accel.elementwise greater_equal %arg1, %arg0 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %[[C]] :
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_ugt(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf ugt, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpf_uge(
// CHECK-NEXT: %[[C:.+]] = accel.elementwise greater %arg1, %arg0 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %[[C]] :
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_uge(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf uge, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpf_ult(
// CHECK-NEXT: %[[C:.+]] = accel.elementwise greater_equal %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %[[C]] :
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_ult(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf ult, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpf_ule(
// CHECK-NEXT: %[[C:.+]] = accel.elementwise greater %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %[[C]] :
// CHECK-NEXT: return %[[Y]]
func.func @cmpf_ule(%a: !map, %b: !map) -> !flags {
  %y = arith.cmpf ule, %a, %b : !map
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpi_eq(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise equal %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpi_eq(%a: !ints, %b: !ints) -> !flags {
  %y = arith.cmpi eq, %a, %b : !ints
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpi_ne(
// CHECK-NEXT: %[[C:.+]] = accel.elementwise equal %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %[[C]] :
// CHECK-NEXT: return %[[Y]]
func.func @cmpi_ne(%a: !ints, %b: !ints) -> !flags {
  %y = arith.cmpi ne, %a, %b : !ints
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpi_sgt(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpi_sgt(%a: !ints, %b: !ints) -> !flags {
  %y = arith.cmpi sgt, %a, %b : !ints
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpi_sge(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater_equal %arg0, %arg1 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpi_sge(%a: !ints, %b: !ints) -> !flags {
  %y = arith.cmpi sge, %a, %b : !ints
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpi_slt(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater %arg1, %arg0 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpi_slt(%a: !ints, %b: !ints) -> !flags {
  %y = arith.cmpi slt, %a, %b : !ints
  return %y : !flags
}

// CHECK-LABEL: func.func @cmpi_sle(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise greater_equal %arg1, %arg0 : (tensor<1x2x3x4xi32>, tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @cmpi_sle(%a: !ints, %b: !ints) -> !flags {
  %y = arith.cmpi sle, %a, %b : !ints
  return %y : !flags
}

// CHECK-LABEL: func.func @select(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise select %arg0, %arg1, %arg2
// CHECK-SAME: : (tensor<1x2x3x4xi1>, tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @select(%a: !flags, %b: !map, %c: !map) -> !map {
  %y = arith.select %a, %b, %c : !flags, !map
  return %y : !map
}

// CHECK-LABEL: func.func @fpowi_square(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise mul %arg0, %arg0 :
// CHECK-NEXT: return %[[Y]]
func.func @fpowi_square(%a: !map) -> !map {
  %n = arith.constant dense<2> : !ints
  %y = math.fpowi %a, %n : !map, !ints
  return %y : !map
}

// CHECK-LABEL: func.func @fpowi_cube(
// CHECK-DAG: %[[E:.+]] = arith.constant dense<3.000000e+00> : tensor<1x1x1x4xf32>
// CHECK-DAG: %[[Y:.+]] = accel.elementwise pow %arg0, %[[E]] :
// CHECK: return %[[Y]]
func.func @fpowi_cube(%a: !map) -> !map {
  %n = arith.constant dense<3> : !ints
  %y = math.fpowi %a, %n : !map, !ints
  return %y : !map
}

// The product of two f16 is exact in f32.
// CHECK-LABEL: func.func @fma(
// CHECK-NEXT: %[[A:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xf16>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[B:.+]] = accel.elementwise cast %arg1 : (tensor<1x2x3x4xf16>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[C:.+]] = accel.elementwise cast %arg2 : (tensor<1x2x3x4xf16>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[P:.+]] = accel.elementwise mul %[[A]], %[[B]] :
// CHECK-NEXT: %[[S:.+]] = accel.elementwise add %[[P]], %[[C]] :
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %[[S]] : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf16>
// CHECK-NEXT: return %[[Y]]
func.func @fma(%a: !halves, %b: !halves, %c: !halves) -> !halves {
  %y = math.fma %a, %b, %c : !halves
  return %y : !halves
}

// CHECK-LABEL: func.func @widening_product(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise mul %arg0, %arg1 : (tensor<1x2x3x4xi8>, tensor<1x2x3x4xi8>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @widening_product(%a: !bytes, %b: !bytes) -> !ints {
  %empty = tensor.empty() : !ints
  %y = linalg.generic {indexing_maps = [#all, #all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a, %b : !bytes, !bytes) outs(%empty : !ints) {
  ^bb0(%p: i8, %q: i8, %unused: i32):
    %0 = arith.extsi %p : i8 to i32
    %1 = arith.extsi %q : i8 to i32
    %r = arith.muli %0, %1 : i32
    linalg.yield %r : i32
  } -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @select_of_the_smaller(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise minimum %arg1, %arg0 :
// CHECK-NEXT: return %[[Y]]
func.func @select_of_the_smaller(%a: !ints, %b: !ints) -> !ints {
  %empty = tensor.empty() : !ints
  %y = linalg.generic {indexing_maps = [#all, #all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a, %b : !ints, !ints) outs(%empty : !ints) {
  ^bb0(%p: i32, %q: i32, %unused: i32):
    %0 = arith.cmpi slt, %p, %q : i32
    %r = arith.select %0, %p, %q : i32
    linalg.yield %r : i32
  } -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @select_that_drops_nan(
// CHECK-NEXT: %[[Y:.+]] = accel.clamp %arg0 {high = 0x7FF0000000000000 : f64, ignore_nan, low = 1.000000e+00 : f64}
// CHECK-NEXT: return %[[Y]]
func.func @select_that_drops_nan(%a: !map) -> !map {
  %empty = tensor.empty() : !map
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : !map) outs(%empty : !map) {
  ^bb0(%p: f32, %unused: f32):
    %one = arith.constant 1.0 : f32
    %0 = arith.cmpf ogt, %p, %one : f32
    %r = arith.select %0, %p, %one : f32
    linalg.yield %r : f32
  } -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @select_on_a_negated_comparison(
// CHECK-NEXT: %[[C:.+]] = accel.elementwise equal %arg0, %arg1 :
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise select %[[C]], %arg2, %arg0 :
// CHECK-NEXT: return %[[Y]]
func.func @select_on_a_negated_comparison(%a: !map, %b: !map, %c: !map) -> !map {
  %empty = tensor.empty() : !map
  %y = linalg.generic {indexing_maps = [#all, #all, #all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a, %b, %c : !map, !map, !map) outs(%empty : !map) {
  ^bb0(%p: f32, %q: f32, %s: f32, %unused: f32):
    %0 = arith.cmpf une, %p, %q : f32
    %r = arith.select %0, %p, %s : f32
    linalg.yield %r : f32
  } -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @is_nan(
// CHECK-NEXT: %[[C:.+]] = accel.elementwise equal %arg0, %arg0 :
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise not %[[C]] :
// CHECK-NEXT: return %[[Y]]
func.func @is_nan(%a: !map) -> !flags {
  %empty = tensor.empty() : !flags
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : !map) outs(%empty : !flags) {
  ^bb0(%p: f32, %unused: i1):
    %r = arith.cmpf uno, %p, %p : f32
    linalg.yield %r : i1
  } -> !flags
  return %y : !flags
}

// CHECK-LABEL: func.func @indices_are_evaluated(
// CHECK-DAG: %[[K:.+]] = arith.constant dense<{{\[+}}0, 1, 2, 0]]]]> : tensor<1x1x1x4xi32>
// CHECK-DAG: %[[Y:.+]] = accel.elementwise xor %arg0, %[[K]] : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @indices_are_evaluated(%a: !ints) -> !ints {
  %empty = tensor.empty() : !ints
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : !ints) outs(%empty : !ints) {
  ^bb0(%p: i32, %unused: i32):
    %c = linalg.index 3 : index
    %three = arith.constant 3 : i32
    %0 = arith.index_cast %c : index to i32
    %1 = arith.remsi %0, %three : i32
    %r = arith.xori %p, %1 : i32
    linalg.yield %r : i32
  } -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @rounding_cast(
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @rounding_cast(%a: !map) -> !ints {
  %empty = tensor.empty() : !ints
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : !map) outs(%empty : !ints) {
  ^bb0(%p: f32, %unused: i32):
    %0 = math.roundeven %p : f32
    %r = arith.fptosi %0 : f32 to i32
    linalg.yield %r : i32
  } -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @operand_per_channel(
// CHECK-NEXT: %[[B:.+]] = accel.relayout %arg1 : (tensor<4xf32>) -> tensor<1x1x1x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise sub %arg0, %[[B]] : (tensor<1x2x3x4xf32>, tensor<1x1x1x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @operand_per_channel(%a: !map, %b: tensor<4xf32>) -> !map {
  %empty = tensor.empty() : !map
  %y = linalg.generic {indexing_maps = [#all, affine_map<(n, h, w, c) -> (c)>, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a, %b : !map, tensor<4xf32>) outs(%empty : !map) {
  ^bb0(%p: f32, %q: f32, %unused: f32):
    %r = arith.subf %p, %q : f32
    linalg.yield %r : f32
  } -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @extract_at_computed_indices(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %arg0 images [0] lines [0 to 1] columns [0, 0 to 1]
// CHECK-SAME: : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @extract_at_computed_indices(%a: !map) -> !map {
  %empty = tensor.empty() : !map
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : !map) outs(%empty : !map) {
  ^bb0(%p: f32, %unused: f32):
    %n = linalg.index 0 : index
    %h = linalg.index 1 : index
    %w = linalg.index 2 : index
    %c = linalg.index 3 : index
    %two = arith.constant 2 : index
    %half = arith.divui %w, %two : index
    %r = tensor.extract %a[%n, %h, %half, %c] : !map
    linalg.yield %r : f32
  } -> !map
  return %y : !map
}

// The machine has no unsigned division. The entries start at -128, which is the unsigned 128.
// CHECK-LABEL: func.func @table(
// CHECK-DAG: %[[T:.+]] = arith.constant dense<"0x{{((02){64}(03){64}(00){64}(01){64})}}"> : tensor<256xi8>
// CHECK-DAG: %[[Y:.+]] = accel.table %arg0, %[[T]] : {{.*}} -> tensor<1x2x3x4xi8>
// CHECK: return %[[Y]]
func.func @table(%a: !bytes) -> !bytes {
  %empty = tensor.empty() : !bytes
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : !bytes) outs(%empty : !bytes) {
  ^bb0(%p: i8, %unused: i8):
    %k = arith.constant 64 : i8
    %r = arith.divui %p, %k : i8
    linalg.yield %r : i8
  } -> !bytes
  return %y : !bytes
}

// The body gives p + 32768. An entry counts 128 times, so the entries are 0 to 512.
// CHECK-LABEL: func.func @interpolated_table(
// CHECK-DAG: %[[T:.+]] = arith.constant dense<"0x000001000200{{([0-9A-F]{4})+}}FF010002"> : tensor<513xi16>
// CHECK-DAG: %[[Y:.+]] = accel.table %arg0, %[[T]] : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @interpolated_table(%a: !shorts) -> !ints {
  %empty = tensor.empty() : !ints
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : !shorts) outs(%empty : !ints) {
  ^bb0(%p: i16, %unused: i32):
    %k = arith.constant 32768 : i32
    %wrap = arith.constant 65536 : i32
    %0 = arith.extsi %p : i16 to i32
    %1 = arith.addi %0, %k : i32
    %r = arith.remui %1, %wrap : i32
    linalg.yield %r : i32
  } -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @rescale_with_narrow_bounds(
// CHECK-DAG: %[[M:.+]] = arith.constant dense<1500000000> : tensor<4xi32>
// CHECK-DAG: %[[S:.+]] = arith.constant dense<35> : tensor<4xi8>
// CHECK-DAG: %[[R:.+]] = accel.rescale %arg0, %[[M]], %[[S]] {output_zp = -3 : i64} : {{.*}} -> tensor<1x2x3x4xi8>
// CHECK-DAG: %[[Y:.+]] = accel.clamp %[[R]] {high = 1.000000e+02 : f64, low = -3.000000e+00 : f64} : tensor<1x2x3x4xi8>
// CHECK: return %[[Y]]
func.func @rescale_with_narrow_bounds(%a: !ints) -> !bytes {
  %empty = tensor.empty() : !bytes
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : !ints) outs(%empty : !bytes) {
  ^bb0(%p: i32, %unused: i8):
    %m = arith.constant 1500000000 : i32
    %shift = arith.constant 35 : i8
    %zp = arith.constant -3 : i32
    %high = arith.constant 100 : i32
    %0 = tosa.apply_scale %p, %m, %shift {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
    %1 = arith.addi %0, %zp : i32
    %2 = arith.maxsi %1, %zp : i32
    %3 = arith.minsi %2, %high : i32
    %r = arith.trunci %3 : i32 to i8
    linalg.yield %r : i8
  } -> !bytes
  return %y : !bytes
}

// CHECK-LABEL: func.func @sign_change(
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %arg0 : (tensor<1x2x3x4xui8>) -> tensor<1x2x3x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @sign_change(%a: tensor<1x2x3x4xui8>) -> !bytes {
  %empty = tensor.empty() : !bytes
  %y = linalg.generic {indexing_maps = [#all, #all],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%a : tensor<1x2x3x4xui8>) outs(%empty : !bytes) {
  ^bb0(%p: ui8, %unused: i8):
    %r = builtin.unrealized_conversion_cast %p : ui8 to i8
    linalg.yield %r : i8
  } -> !bytes
  return %y : !bytes
}
