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

// CHECK-LABEL: @written_by_an_earlier_task
// CHECK: const.clone {{.*}}kept
func.func @written_by_an_earlier_task(%x: i32) {
  %m = memref.alloc() : !plain
  %t = async.execute {
    affine.store %x, %m[0] : !plain
    async.yield
  }
  %c = const.cast %m : !plain to !view
  %kept = const.clone %c {kept} : !view to !plain
  call @reads(%kept) : (!plain) -> ()
  async.await %t : !async.token
  %twin = const.clone %c : !view to !plain
  call @reads(%twin) : (!plain) -> ()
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

func.func private @make() -> !plain {
  %m = memref.alloc() : !plain
  return %m : !plain
}
func.func private @make_with_address() -> (!plain, index) {
  %m = memref.alloc() : !plain
  %address = memref.extract_aligned_pointer_as_index %m : !plain -> index
  return %m, %address : !plain, index
}
func.func private @make_with_reader() -> !plain {
  %m = memref.alloc() : !plain
  %t = async.execute {
    %x = affine.load %m[0] : !plain
    async.yield
  }
  return %m : !plain
}
// CHECK-LABEL: @result_with_another_name
// CHECK-COUNT-2: const.clone {{.*}}kept
func.func @result_with_another_name(%x: i32) {
  %m = call @make() : () -> !plain
  %c = const.cast %m : !plain to !view
  %twin = const.clone %c : !view to !plain
  affine.store %x, %twin[0] : !plain
  %n, %address = call @make_with_address() : () -> (!plain, index)
  %d = const.cast %n : !plain to !view
  %a = const.clone %d {kept} : !view to !plain
  affine.store %x, %a[0] : !plain
  %o = call @make_with_reader() : () -> !plain
  %e = const.cast %o : !plain to !view
  %b = const.clone %e {kept} : !view to !plain
  affine.store %x, %b[0] : !plain
  return
}

func.func @starts_a_reader(%c: !view, %i: index) {
  %t = async.execute {
    %x = const.load %c[%i] : !view
    async.yield
  }
  return
}
// CHECK-LABEL: @unknown_callee_may_leave_a_reader
// CHECK: const.clone {{.*}}kept
func.func @unknown_callee_may_leave_a_reader(%f: (!view, index) -> (), %g: (!view) -> (), %i: index, %x: i32) {
  %m = memref.alloc() : !plain
  %c = const.cast %m : !plain to !view
  %twin = const.clone %c : !view to !plain
  %e = const.cast %twin : !plain to !view
  call_indirect %g(%e) : (!view) -> ()
  %n = memref.alloc() : !plain
  %d = const.cast %n : !plain to !view
  %kept = const.clone %d {kept} : !view to !plain
  %h = const.cast %kept : !plain to !view
  call_indirect %f(%h, %i) : (!view, index) -> ()
  affine.store %x, %n[0] : !plain
  return
}

// CHECK-LABEL: @clone_aligns_its_data
// CHECK: const.clone {{.*}}kept
func.func @clone_aligns_its_data(%bytes: memref<32xi8> {const.readonly, const.immutable}, %at: index) {
  %field = memref.view %bytes[%at][] : memref<32xi8> to !plain
  %c = const.cast %field : !plain to !view
  %kept = const.clone %c {kept} : !view to !plain
  call @reads(%kept) : (!plain) -> ()
  %part = memref.view %bytes[%at][] : memref<32xi8> to memref<4xi8>
  %d = const.cast %part : memref<4xi8> to !const.memref<4xi8>
  %twin = const.clone %d : !const.memref<4xi8> to memref<4xi8>
  %x = affine.load %twin[0] : memref<4xi8>
  return
}

// CHECK-LABEL: @external_code_keeps_the_clone
// CHECK: const.clone {{.*}}kept
func.func @external_code_keeps_the_clone() {
  %m = memref.alloca() : !plain
  %c = const.cast %m : !plain to !view
  %kept = const.clone %c {kept} : !view to !plain
  call @register(%kept) : (!plain) -> ()
  %n = memref.alloca() : !plain
  %d = const.cast %n : !plain to !view
  %twin = const.clone %d : !view to !plain
  call @register(%twin) : (!plain) -> ()
  memref.dealloc %twin : !plain
  return
}

// CHECK-LABEL: @attributions
// CHECK: const.clone {{.*}}kept
gpu.module @kernels {
  gpu.func @attributions(%x: i32) workgroup(%shared: !plain) kernel {
    %c = const.cast %shared : !plain to !view
    %kept = const.clone %c {kept} : !view to !plain
    affine.store %x, %kept[0] : !plain
    gpu.return
  }
}
