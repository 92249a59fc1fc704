// DEFINE: %{plan} = accel-compile %s -o %t --print-plan --entry
// RUN: echo "scratchpad: 8 KiB" > %t.yaml
// RUN: %{plan}=bottleneck 2>&1 | FileCheck %s --check-prefix=STRIPES
// RUN: %{plan}=bottleneck --target=%t.yaml 2>&1 | FileCheck %s --check-prefix=SPILLS
// RUN: %{plan}=dense 2>&1 | FileCheck %s --check-prefix=STREAMS
// RUN: %{plan}=bottleneck --target=ref16x4 --print-candidates 2>&1 | FileCheck %s --check-prefix=LATENCY
// RUN: %{plan}=bottleneck --target=ref16x4 --print-candidates --objective=energy 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ENERGY

// The wide tensors are larger than the scratchpad, and never leave it.
// STRIPES:      stage 0: core 0, stripe height
// STRIPES-NEXT:   conv 'expand': {{.*}} weights held; result in a ring of
// STRIPES-NEXT:   depthwise 'depthwise': {{.*}} on the matrix unit; result in a ring of
// STRIPES-NEXT:   conv 'project': {{.*}} weights held; result in DRAM
// STRIPES-NOT:  stage

// Not even one of their lines fits.
// SPILLS:      stage 0:
// SPILLS-NEXT:   conv 'expand': {{.*}} result in DRAM
// SPILLS-NEXT: stage 1:
// SPILLS-NEXT:   depthwise 'depthwise': {{.*}} input streamed; result in DRAM
// SPILLS-NEXT: stage 2:

// 8 MiB of weights are not held.
// STREAMS: conv 'dense': tiles of 1x1 pixels by {{[0-9]+}} lanes; result in DRAM

// LATENCY: partition auto, {{.*}} cycles, chosen
// LATENCY: stage {{.*}}: core 3

// ENERGY:     partition auto, {{.*}} cycles, needs more energy
// ENERGY:     partition auto, cores 0, {{.*}} cycles, chosen
// ENERGY-NOT: core 1

!small = tensor<1x56x56x16xf32>
!wide = tensor<1x56x56x96xf32>
func.func @bottleneck(%x: !small) -> !small {
  %u = arith.constant dense<0.5> : tensor<96x1x1x16xf32>
  %v = arith.constant dense<0.5> : tensor<3x3x96xf32>
  %w = arith.constant dense<0.5> : tensor<16x1x1x96xf32>
  %a = accel.grouped_conv %x, %u : (!small, tensor<96x1x1x16xf32>) -> !wide loc("expand")
  %b = accel.depthwise_conv %a, %v {pad = array<i64: 1, 1, 1, 1>} : (!wide, tensor<3x3x96xf32>) -> !wide loc("depthwise")
  %c = accel.grouped_conv %b, %w : (!wide, tensor<16x1x1x96xf32>) -> !small loc("project")
  return %c : !small
}

func.func @dense(%x: tensor<1x1x1x2048xf32>) -> tensor<1x1x1x1024xf32> {
  %w = arith.constant dense<0.5> : tensor<1024x1x1x2048xf32>
  %a = accel.grouped_conv %x, %w : (tensor<1x1x1x2048xf32>, tensor<1024x1x1x2048xf32>) -> tensor<1x1x1x1024xf32> loc("dense")
  return %a : tensor<1x1x1x1024xf32>
}
