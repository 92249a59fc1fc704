// DEFINE: %{remarks} = accel-opt %s -o /dev/null --remarks-filter=accel-layouts
// RUN: %{remarks} --accel-align-groups=16 2>&1 | FileCheck %s --check-prefix=ALIGN
// RUN: %{remarks} --accel-fold-shuffles 2>&1 | FileCheck %s --check-prefix=FOLD
// RUN: %{remarks} --accel-choose-layouts 2>&1 | FileCheck %s --check-prefix=CHOOSE
// RUN: %{remarks} --accel-choose-layouts=as-published 2>&1 | FileCheck %s --check-prefix=PUBLISHED
// RUN: accel-opt %s -o /dev/null --accel-choose-layouts 2>&1 | count 0

!map = tensor<1x8x8x28xi8>
func.func @main(%x: !map, %w: tensor<28x1x1x14xi8>) -> tensor<1x8x8x28xi32> {
  %a = accel.clamp %x {low = 0.0, high = 127.0} : !map loc("model.py":1:1)
  %b = accel.cyclic_shuffle %a by 3 : !map loc("model.py":2:1)
  %y = accel.grouped_conv %b, %w {groups = 2} : (!map, tensor<28x1x1x14xi8>) -> tensor<1x8x8x28xi32> loc("model.py":3:1)
  return %y : tensor<1x8x8x28xi32> loc("model.py":4:1)
}
// ALIGN: model.py:3:1: remark: [Passed] {{.*}}2 groups of 14 inputs and 14 outputs are padded to 16 and 16: 2 tiles a tap, 128 cycles (padded 128, unpadded 256)
// ALIGN: model.py:2:1: remark: [Missed] {{.*}}at run time, because a rotation stands between it and the next conv
// ALIGN: model.py:4:1: remark: [Missed] {{.*}}at run time, because 'func.return' needs the source's layout
// FOLD: model.py:2:1: remark: [Missed] {{.*}}the rotation stays, {{.*}} it takes 256 cycles
// CHOOSE: model.py:3:1: remark: [Passed] {{.*}}are padded to 16 and 16
// CHOOSE: model.py:2:1: remark: [Passed] {{.*}}the rotation is folded into the layouts around it; shift matrices would take 256 cycles
// PUBLISHED: model.py:2:1: remark: [Missed] {{.*}}the rotation takes 4 shift matrices (256 matrix cycles)

// ALIGN: remarks.mlir:[[@LINE+2]]:1: remark: [Missed] {{.*}}has no grouped conv
// FOLD: remarks.mlir:[[@LINE+1]]:1: remark: [Missed] {{.*}}has no shuffle
func.func @nothing_to_do(%x: !map) -> !map {
  return %x : !map
}
