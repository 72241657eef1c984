// RUN: not constmemref-opt %s --allow-unregistered-dialect --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!plain = memref<4xi32>
!view = !const.memref<4xi32>

func.func @parameters(%writer: (!plain) -> (), %reader: (!view) -> ()) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'builtin.unrealized_conversion_cast' may drop const inside a type, where it cannot be followed (rule C2)
  %0 = builtin.unrealized_conversion_cast %writer : (!plain) -> () to (!view) -> ()
  %1 = builtin.unrealized_conversion_cast %reader : (!view) -> () to (!plain) -> ()
  %2 = builtin.unrealized_conversion_cast %writer : (!plain) -> () to (!view) -> () {const.allow = "it only reads"}
  return
}

func.func @results(%table: () -> !view, %fresh: () -> !plain) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'builtin.unrealized_conversion_cast' may drop const inside a type, where it cannot be followed (rule C2)
  %0 = builtin.unrealized_conversion_cast %table : () -> !view to () -> !plain
  %1 = builtin.unrealized_conversion_cast %fresh : () -> !plain to () -> !view
  return
}

func.func @callbacks(%gives_const: ((!view) -> ()) -> (), %gives_plain: ((!plain) -> ()) -> ()) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'builtin.unrealized_conversion_cast' may drop const inside a type, where it cannot be followed (rule C2)
  %0 = builtin.unrealized_conversion_cast %gives_const : ((!view) -> ()) -> () to ((!plain) -> ()) -> ()
  %1 = builtin.unrealized_conversion_cast %gives_plain : ((!plain) -> ()) -> () to ((!view) -> ()) -> ()
  return
}

func.func @by_way_of_a_pointer(%writer: (!plain) -> ()) {
  %p = builtin.unrealized_conversion_cast %writer : (!plain) -> () to !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'builtin.unrealized_conversion_cast' may drop const inside a type, where it cannot be followed (rule C2)
  %0 = builtin.unrealized_conversion_cast %p : !llvm.ptr to (!view) -> ()
  %1 = builtin.unrealized_conversion_cast %p : !llvm.ptr to (!plain) -> ()
  return
}

func.func @unknown_ops(%writer: !async.value<(!plain) -> ()>, %pair: tuple<!view, !plain>) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.unwrap' may drop const inside a type, where it cannot be followed (rule C2)
  %0 = "acme.unwrap"(%writer) : (!async.value<(!plain) -> ()>) -> ((!view) -> ())
  %1 = "acme.unwrap"(%writer) : (!async.value<(!plain) -> ()>) -> ((!plain) -> ())
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.first' may drop const inside a type, where it cannot be followed (rule C2)
  %2 = "acme.first"(%pair) : (tuple<!view, !plain>) -> !plain
  %3 = "acme.first"(%pair) : (tuple<!view, !plain>) -> !view
  return
}

// Where the graph can follow the memory, only a write is an error.

func.func @wrapped(%later: !async.value<!view>, %slot: memref<!view>, %c: !view, %x: i32) {
  %m = "acme.get"(%later) : (!async.value<!view>) -> !plain
  %y = affine.load %m[0] : !plain
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %m[0] : !plain
  %n = "acme.get"(%slot) : (memref<!view>) -> !plain
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %n[0] : !plain
  return
}

func.func @yielded(%c: !view, %own: !plain, %x: i32) {
  "acme.loop"(%own) ({
  ^bb0(%m: !plain):
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
    affine.store %x, %m[0] : !plain
    "acme.yield"(%c) : (!view) -> ()
  }) : (!plain) -> ()
  "acme.loop"(%own) ({
  ^bb0(%m: !plain):
    affine.store %x, %m[0] : !plain
    "acme.yield"(%own) : (!plain) -> ()
  }) : (!plain) -> ()
  return
}

func.func @arena(%c: !view, %shared: memref<64xi8>, %at: index) {
  %mixed = memref.alloc() : memref<64xi8>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.view' leaves a reference to read-only memory where it cannot be followed (rule C5)
  %a = memref.view %mixed[%at][] : memref<64xi8> to memref<!view>
  %b = memref.view %mixed[%at][] : memref<64xi8> to memref<!plain>
  memref.store %c, %a[] : memref<!view>

  %uniform = memref.alloc() : memref<64xi8>
  %d = memref.view %uniform[%at][] : memref<64xi8> to memref<!view>
  %e = memref.view %uniform[%at][] : memref<64xi8> to memref<1x!view>
  memref.store %c, %d[] : memref<!view>

  %only_read = memref.view %shared[%at][] : memref<64xi8> to memref<!view>
  %f = memref.load %only_read[] : memref<!view>
  return
}
