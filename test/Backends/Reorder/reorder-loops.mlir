// RUN: constmemref-opt %s --split-input-file --const-reorder-loops=explain \
// RUN:   --verify-diagnostics | FileCheck %s

!M = memref<8x8xf32>

// CHECK-LABEL: @column_sums(
// CHECK:      affine.for %[[J:.*]] = 0 to 8 {
// CHECK-NEXT:   affine.store %{{.*}}, %arg1[0, %[[J]]]
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %[[K:.*]] = 0 to 7 {
// CHECK-NEXT:   affine.for %[[J:.*]] = 0 to 8 {
// CHECK-NEXT:     affine.load %arg0[%[[K]], %[[J]]]
func.func @column_sums(%in: !M, %out: !M {const.exclusive}, %zero: f32) {
  // expected-remark @below {{reordered: a parallel loop of unit stride was moved inwards}}
  affine.for %j = 0 to 8 {
    affine.store %zero, %out[0, %j] : !M
    affine.for %k = 0 to 7 {
      %x = affine.load %in[%k, %j] : !M
      %old = affine.load %out[0, %j] : !M
      %sum = arith.addf %old, %x : f32
      affine.store %sum, %out[0, %j] : !M
    }
  }
  return
}

// expected-note @below {{the cause is here}}
func.func @may_overlap(%in: !M,
                       %out: !M) {
  // expected-remark @below {{not reordered: a written buffer may have another name}}
  affine.for %j = 0 to 8 {
    affine.for %k = 0 to 8 {
      %x = affine.load %in[%k, %j] : !M
      affine.store %x, %out[0, %j] : !M
    }
  }
  return
}

func.func @one_sum(%in: !M, %out: !M {const.exclusive}) {
  // expected-remark @below {{not reordered: an iteration may depend on another}}
  // expected-note @below {{the cause is here}}
  affine.for %j = 0 to 8 {
    affine.for %k = 0 to 8 {
      %x = affine.load %in[%k, %j] : !M
      affine.store %x, %out[0, 0] : !M
    }
  }
  return
}

func.func @old_value(%m: !M) {
  // expected-remark @below {{not reordered: a loaded value is needed across an inner loop}}
  affine.for %j = 0 to 8 {
    // expected-note @below {{the cause is here}}
    %first = affine.load %m[0, %j] : !M
    affine.for %k = 0 to 8 {
      %x = arith.negf %first : f32
      affine.store %x, %m[%k, %j] : !M
    }
  }
  return
}

func.func @prints(%m: !M) {
  // expected-remark @below {{not reordered: an op has a region, or a memory effect other than an affine load or store}}
  affine.for %j = 0 to 8 {
    affine.for %k = 0 to 8 {
      %x = affine.load %m[%k, %j] : !M
      // expected-note @below {{the cause is here}}
      vector.print %x : f32
    }
  }
  return
}

func.func @branches(%m: !M, %x: f32, %n: index) {
  // expected-note @below {{the cause is here}}
  affine.if affine_set<()[n] : (n >= 0)>()[%n] {
    // expected-remark @below {{reordered}}
    affine.for %j = 0 to 8 {
      affine.for %k = 0 to 8 {
        affine.store %x, %m[%k, %j] : !M
      }
    }
  } else {
    // expected-remark @below {{not reordered: dependences cannot be analyzed under an op around it}}
    affine.for %j = 0 to 8 {
      affine.for %k = 0 to 8 {
        affine.store %x, %m[%k, %j] : !M
      }
    }
  }
  return
}

// Nothing would gain here: the first walks rows, and the second has a triangle.
func.func @no_gain(%m: !M, %x: f32) {
  affine.for %k = 0 to 8 {
    affine.for %j = 0 to 8 {
      affine.store %x, %m[%k, %j] : !M
    }
  }
  affine.for %j = 0 to 8 {
    affine.for %k = affine_map<(j) -> (j)>(%j) to 8 {
      affine.store %x, %m[%k, %j] : !M
    }
  }
  return
}

// -----

!M = memref<8x8xf32>
!Shifted = memref<8x8xf32, strided<[2, 1]>>

// CHECK: #[[LEFT:.*]] = affine_map<(d0, d1, d2) -> (d0, d1)>
// CHECK-LABEL: @matmul(
// CHECK: linalg.generic {indexing_maps = [#[[LEFT]], {{.*}}iterator_types = ["parallel", "reduction", "parallel"]
func.func @matmul(%a: !M, %b: !M, %c: !M {const.exclusive}) {
  // expected-remark @below {{reordered}}
  linalg.matmul ins(%a, %b : !M, !M) outs(%c : !M)
  return
}

func.func @in_place(%a: !M, %c: !M {const.exclusive}) {
  // expected-remark @below {{not reordered: an iteration may depend on another}}
  // expected-note @below {{the cause is here}}
  linalg.matmul ins(%a, %c : !M, !M) outs(%c : !M)
  return
}

// expected-note @below {{the cause is here}}
func.func @rows_overlap(%a: !M, %c: !Shifted {const.exclusive}) {
  // expected-remark @below {{not reordered: two indices of a written buffer may be one element}}
  linalg.matmul ins(%a, %a : !M, !M) outs(%c : !Shifted)
  return
}

// -----

!M = memref<8x8xf32>

// What the calls prove holds only as long as there are no others.
// CHECK-LABEL: @proved_by_calls(
// CHECK-SAME: constmemref.premise = {copy_removed, no_outside_callers}, llvm.linkage = #llvm.linkage<internal>
func.func private @proved_by_calls(%a: !M, %c: !M) {
  // expected-remark @below {{reordered}}
  linalg.matmul ins(%a, %a : !M, !M) outs(%c : !M)
  return
}

func.func @caller(%a: !M) {
  %c = memref.alloca() : !M
  call @proved_by_calls(%a, %c) : (!M, !M) -> ()
  return
}
