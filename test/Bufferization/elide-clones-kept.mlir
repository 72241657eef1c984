// A clone goes only if every use of it, and of its source, is of a known harmless
// kind. Each function keeps its first clone, and loses the twin after it.
// RUN: constmemref-opt %s --const-elide-clones | FileCheck %s --implicit-check-not=const.clone

!plain = memref<4xi32>
!view = !const.memref<4xi32>

// CHECK-LABEL: @address
// CHECK: const.clone {{.*}}kept
func.func @address(%c: !view {const.immutable}, %d: !view {const.immutable}) -> index {
  %kept = const.clone %c {kept} : !view to !plain
  %p = memref.extract_aligned_pointer_as_index %kept : !plain -> index
  %twin = const.clone %d : !view to !plain
  %n = memref.rank %twin : !plain
  return %p : index
}

func.func private @address_of(%m: !plain) -> index {
  %p = memref.extract_aligned_pointer_as_index %m : !plain -> index
  %c4 = arith.constant 4 : index
  %skew = arith.remui %p, %c4 : index
  return %skew : index
}
func.func private @reads(%m: !plain) {
  %x = affine.load %m[0] : !plain
  return
}
// CHECK-LABEL: @address_in_callee
// CHECK: const.clone {{.*}}kept
func.func @address_in_callee(%c: !view {const.immutable}) {
  %kept = const.clone %c {kept} : !view to !plain
  %0 = call @address_of(%kept) : (!plain) -> index
  %twin = const.clone %c : !view to !plain
  call @reads(%twin) : (!plain) -> ()
  return
}

// CHECK-LABEL: @promises_about_the_address
// CHECK-COUNT-3: const.clone {{.*}}kept
func.func @promises_about_the_address(%c: !view {const.immutable}, %other: !plain, %p: i1) {
  %a = const.clone %c {kept} : !view to !plain
  %0 = memref.assume_alignment %a, 16 : !plain
  %b = const.clone %c {kept} : !view to !plain
  %1:2 = memref.distinct_objects %b, %other : !plain, !plain
  %d = const.clone %c {kept} : !view to !plain
  %2 = bufferization.dealloc (%other : !plain) if (%p) retain (%d : !plain)
  return
}

func.func private @compare(!view, !plain {const.readonly})
// CHECK-LABEL: @both_shown_to_external_code
// CHECK: const.clone {{.*}}kept
func.func @both_shown_to_external_code(%c: !view {const.immutable}, %d: !view {const.immutable}) {
  %kept = const.clone %c {kept} : !view to !plain
  call @compare(%c, %kept) : (!view, !plain) -> ()
  %twin = const.clone %d : !view to !plain
  call @compare(%c, %twin) : (!view, !plain) -> ()
  return
}

func.func private @register(!plain)
func.func private @tick()
func.func private @report(%m: !plain) {
  call @tick() : () -> ()
  call @reads(%m) : (!plain) -> ()
  return
}
// CHECK-LABEL: @kept_by_external_code
// CHECK: const.clone {{.*}}kept
func.func @kept_by_external_code() {
  %m = memref.alloc() : !plain
  call @register(%m) : (!plain) -> ()
  %c = const.cast %m : !plain to !view
  %kept = const.clone %c {kept} : !view to !plain
  call @report(%kept) : (!plain) -> ()
  %twin = const.clone %c : !view to !plain
  call @reads(%twin) : (!plain) -> ()
  return
}

// CHECK-LABEL: @seen_through_a_tensor
// CHECK: const.clone {{.*}}kept
func.func @seen_through_a_tensor(%m: !plain, %x: i32) -> tensor<4xi32> {
  %c = const.cast %m : !plain to !view
  %kept = const.clone %c {kept} : !view to !plain
  %t = bufferization.to_tensor %kept restrict : !plain to tensor<4xi32>
  %twin = const.clone %c : !view to !plain
  %d = const.cast %twin : !plain to !view
  %u = const.to_tensor %d : !view to tensor<4xi32>
  affine.store %x, %m[0] : !plain
  %sum = arith.addi %t, %u : tensor<4xi32>
  return %sum : tensor<4xi32>
}

// CHECK-LABEL: @source_is_a_tensor
// CHECK: const.clone {{.*}}kept
func.func @source_is_a_tensor(%t: tensor<4xi32>, %i: index, %x: i32) -> tensor<4xi32> {
  %m = bufferization.to_buffer %t read_only : tensor<4xi32> to !plain
  %c = const.cast %m : !plain to !view
  %kept = const.clone %c {kept} : !view to !plain
  %twin = const.clone %c : !view to !plain
  %0 = memref.load %twin[%i] : !plain
  %u = tensor.insert %x into %t[%i] : tensor<4xi32>
  %1 = memref.load %kept[%i] : !plain
  return %u : tensor<4xi32>
}

// CHECK-LABEL: @read_later
// CHECK-COUNT-2: const.clone {{.*}}kept
func.func @read_later(%m: !plain, %n: index, %x: i32) {
  %c = const.cast %m : !plain to !view
  %twin = const.clone %c : !view to !plain
  acc.parallel {
    %0 = affine.load %twin[0] : !plain
    acc.yield
  }
  %a = const.clone %c {kept} : !view to !plain
  acc.parallel async {
    %0 = affine.load %a[0] : !plain
    acc.yield
  }
  %b = const.clone %c {kept} : !view to !plain
  omp.taskloop nogroup {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      %0 = memref.load %b[%i] : !plain
      omp.yield
    }
  }
  affine.store %x, %m[0] : !plain
  return
}

// CHECK-LABEL: @written_by_another_thread
// CHECK: const.clone {{.*}}kept
func.func @written_by_another_thread(%x: i32) {
  %shared = memref.alloc() : !plain
  omp.parallel {
    %own = memref.alloca() : !plain
    omp.critical {
      affine.store %x, %shared[0] : !plain
      affine.store %x, %own[0] : !plain
      omp.terminator
    }
    %c = const.cast %shared : !plain to !view
    %kept = const.clone %c {kept} : !view to !plain
    %d = const.cast %own : !plain to !view
    %twin = const.clone %d : !view to !plain
    %0 = affine.load %kept[0] : !plain
    %1 = affine.load %twin[0] : !plain
    omp.terminator
  }
  return
}
