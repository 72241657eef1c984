// REQUIRES: clang
// RUN: rm -rf %t && mkdir %t
// RUN: constmemref-translate --emit-c-header %s -o %t/guarded.h
// DEFINE: %{cc} = clang -O2 -Wall -Wextra -Werror -Wno-override-module -I %t %S/Inputs/guard.c

// The header stops an honest mistake.
// RUN: not %{cc} -DNO_CAST -fsyntax-only 2>&1 | FileCheck %s --check-prefix=NO-CAST
// NO-CAST: error: read-only variable is not assignable

// The guard stops a cast. It adds no finding and costs no fact.
// RUN: constmemref-opt %s --const-guard --const-guard --const-verify=strict --const-to-llvm \
// RUN: | mlir-translate --mlir-to-llvmir -o %t/guarded.ll
// RUN: FileCheck %s --check-prefix=FACTS < %t/guarded.ll
// FACTS: define void @immutable(ptr readonly %0, ptr noalias readonly
// RUN: %{cc} %t/guarded.ll -o %t/run

// Each run names a function, and an element of the buffer that C changes.
// RUN: %t/run strided 5 | FileCheck %s --check-prefix=QUIET
// RUN: %t/run strided 3 | FileCheck %s --check-prefix=QUIET
// RUN: not --crash %t/run strided 4 2>&1 | FileCheck %s --check-prefix=STRIDED
// RUN: not --crash %t/run strided 14 2>&1 | FileCheck %s --check-prefix=STRIDED
// RUN: %t/run reversed 8 | FileCheck %s --check-prefix=QUIET
// RUN: not --crash %t/run reversed 9 2>&1 | FileCheck %s --check-prefix=UNRANKED
// RUN: not --crash %t/run reversed 15 2>&1 | FileCheck %s --check-prefix=UNRANKED
// RUN: %t/run empty 0 | FileCheck %s --check-prefix=QUIET
// RUN: not --crash %t/run scalar 0 2>&1 | FileCheck %s --check-prefix=UNRANKED
// RUN: %t/run overlap 2 | FileCheck %s --check-prefix=QUIET
// RUN: not --crash %t/run overlap 3 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: %t/run pointer 3 | FileCheck %s --check-prefix=QUIET
// RUN: not --crash %t/run other-pointer 3 2>&1 | FileCheck %s --check-prefix=POINTER
// RUN: not --crash %t/run immutable 1 2>&1 | FileCheck %s --check-prefix=IMMUTABLE
// RUN: not --crash %t/run indirect 1 2>&1 | FileCheck %s --check-prefix=INDIRECT
// RUN: not --crash %t/run described 1 2>&1 | FileCheck %s --check-prefix=DESCRIBED
// RUN: %t/run loop 15 | FileCheck %s --check-prefix=QUIET
// QUIET: finished

!Strided = memref<?x?xf32, strided<[?, ?], offset: ?>>
!ConstStrided = !const.memref<?x?xf32, strided<[?, ?], offset: ?>>

module attributes {const.effects = {"@peekDescribed" = ["read"]}} {
func.func private @peekStrided(i32, !ConstStrided) attributes {llvm.emit_c_interface}
func.func private @peekUnranked(!const.memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @peekTwo(memref<2xf32> {const.readonly}) attributes {llvm.bareptr}
func.func private @peekAndWrite(!ConstStrided, !Strided) attributes {llvm.emit_c_interface}
func.func private @peekAndPoke(!ConstStrided, !llvm.ptr) attributes {llvm.emit_c_interface}
func.func private @peekOnce(!const.memref<2xf32>) attributes {llvm.emit_c_interface}
func.func private @peekDescribed(memref<2xf32>) attributes {llvm.emit_c_interface}

func.func @strided(%c: !ConstStrided) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : i32
  // STRIDED: error: 'peekStrided' changed its const argument #1 in the call at {{.*}}guard.mlir:[[#@LINE+2]]:3
  // STRIDED-NOT: finished
  call @peekStrided(%zero, %c) : (i32, !ConstStrided) -> ()
  return
}

func.func @unranked(%c: !const.memref<*xf32>) attributes {llvm.emit_c_interface} {
  // UNRANKED: error: 'peekUnranked' changed its const argument #0 in the call at {{.*}}guard.mlir:[[#@LINE+1]]:3
  call @peekUnranked(%c) : (!const.memref<*xf32>) -> ()
  return
}

func.func @overlap(%c: !ConstStrided, %m: !Strided) attributes {llvm.emit_c_interface} {
  // OVERLAP: error: 'peekAndWrite' changed its const argument #0
  call @peekAndWrite(%c, %m) : (!ConstStrided, !Strided) -> ()
  return
}

func.func @pointer(%c: !ConstStrided, %p: !llvm.ptr) attributes {llvm.emit_c_interface} {
  // POINTER: error: 'peekAndPoke' changed its const argument #0
  call @peekAndPoke(%c, %p) : (!ConstStrided, !llvm.ptr) -> ()
  return
}

// Here LLVM is told that the memory cannot change.
func.func @immutable(%m: memref<2xf32> {const.readonly, const.immutable}) attributes {llvm.emit_c_interface} {
  // IMMUTABLE: error: 'peekTwo' changed its const argument #0
  call @peekTwo(%m) : (memref<2xf32>) -> ()
  return
}

func.func @indirect(%c: !const.memref<2xf32>) attributes {llvm.emit_c_interface} {
  // INDIRECT: error: 'peekOnce' changed its const argument #0 in a call through the address taken at {{.*}}guard.mlir:[[#@LINE+1]]:8
  %f = func.constant @peekOnce : (!const.memref<2xf32>) -> ()
  func.call_indirect %f(%c) : (!const.memref<2xf32>) -> ()
  return
}

func.func @described(%m: memref<2xf32>) attributes {llvm.emit_c_interface} {
  // DESCRIBED: error: 'peekDescribed' changed its const argument #0
  call @peekDescribed(%m) : (memref<2xf32>) -> ()
  return
}

// The stack would overflow if a guard left anything on it.
func.func @loop(%c: !const.memref<2xf32>) attributes {llvm.emit_c_interface} {
  affine.for %i = 0 to 1000000 {
    func.call @peekOnce(%c) : (!const.memref<2xf32>) -> ()
  }
  return
}
}
