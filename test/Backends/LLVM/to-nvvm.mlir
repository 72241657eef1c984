// DEFINE: %{target} = cubin-format=isa cubin-chip=sm_80 cubin-features=+ptx80
// RUN: constmemref-opt %s --const-to-nvvm="%{target}" | FileCheck %s
// RUN: constmemref-opt %s --const-to-nvvm="%{target} kernel-bare-ptr-calling-convention host-bare-ptr-calling-convention" | FileCheck %s
// RUN: constmemref-opt %s --const-to-nvvm="%{target} facts=false" | FileCheck %s --check-prefix=PLAIN
// RUN: sed 's/ {const.immutable}//' %s | constmemref-opt --const-to-nvvm="%{target}" | FileCheck %s --check-prefix=PLAIN
// RUN: sed 's/ {const.immutable}//; s/, %%out: memref<4xf32>) {/) { %%out = memref.alloc() : memref<4xf32>/' %s | constmemref-opt --const-to-nvvm="%{target}" | FileCheck %s

// CHECK: gpu.binary{{.*}}ld.global.nc.b32
// PLAIN: gpu.binary{{.*}}ld.global.b32

func.func @host(%in: !const.memref<4xf32> {const.immutable}, %out: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %x = const.load %in[%tx] : !const.memref<4xf32>
    memref.store %x, %out[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}
