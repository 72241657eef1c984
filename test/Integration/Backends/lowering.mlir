// The ready pipeline copes with what real programs hold.
// RUN: constmemref-opt %s --const-to-llvm | %{run} | FileCheck %s

memref.global "private" constant @grid : memref<3x4xf32> =
    dense<[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0], [8.0, 9.0, 10.0, 11.0]]>

!Strided = memref<2x2xf32, strided<[4, 2], offset: 5>>

func.func @clones() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %grid = const.get_global @grid : !const.memref<3x4xf32>
  %all = const.borrow %grid : !const.memref<3x4xf32>
  %part = memref.subview %all[1, 1] [2, 2] [1, 2] : memref<3x4xf32> to !Strided
  %unranked = const.cast %part : !Strided to !const.memref<*xf32>
  %copy = const.clone %unranked : !const.memref<*xf32> to memref<?x2xf32>
  %again = bufferization.clone %copy : memref<?x2xf32> to memref<?x2xf32>
  %v = vector.transfer_read %again[%c0, %c0], %pad : memref<?x2xf32>, vector<2x2xf32>
  // CHECK: ( ( 5, 7 ), ( 9, 11 ) )
  vector.print %v : vector<2x2xf32>
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %sums = vector.multi_reduction <add>, %v, %zeros [1] : vector<2x2xf32> to vector<2xf32>
  // CHECK: ( 12, 20 )
  vector.print %sums : vector<2xf32>
  %far = const.clone %grid : !const.memref<3x4xf32> to memref<3x4xf32, 1>
  %row = vector.load %far[%c0, %c0] : memref<3x4xf32, 1>, vector<4xf32>
  // CHECK: ( 0, 1, 2, 3 )
  vector.print %row : vector<4xf32>
  memref.dealloc %far : memref<3x4xf32, 1>
  %true = arith.constant true
  bufferization.dealloc (%copy, %again : memref<?x2xf32>, memref<?x2xf32>) if (%true, %true)
  return
}

func.func @grows() {
  %c1 = arith.constant 1 : index
  %small = memref.alloc() : memref<2xindex>
  scf.forall (%i) in (2) {
    %x = affine.apply affine_map<(i) -> (i * 7 + 1)>(%i)
    memref.store %x, %small[%i] : memref<2xindex>
  }
  %large = memref.realloc %small : memref<2xindex> to memref<64xindex>
  %x = memref.load %large[%c1] : memref<64xindex>
  %parts:2 = affine.delinearize_index %x into (4, 3) : index, index
  %y = index.ceildivs %x, %parts#1
  // CHECK: 4
  vector.print %y : index
  memref.dealloc %large : memref<64xindex>
  return
}

func.func @math(%x: f32, %n: i64) {
  %cube = math.fpowi %x, %n : f32, i64
  %root = math.cbrt %cube : f32
  %erf = math.erf %cube : f32
  %clamped = math.clampf %cube to [%erf, %root] : f32
  // CHECK: 2
  vector.print %clamped : f32
  %power = math.ipowi %n, %n : i64
  // CHECK: 27
  vector.print %power : i64
  %z = complex.create %x, %x : complex<f32>
  %square = complex.mul %z, %z : complex<f32>
  %abs = complex.abs %square : complex<f32>
  // CHECK: 8
  vector.print %abs : f32
  return
}

func.func @rows() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %grid = const.get_global @grid : !const.memref<3x4xf32>
  %all = const.borrow %grid : !const.memref<3x4xf32>
  %copy = const.clone %grid : !const.memref<3x4xf32> to memref<3x4xf32>
  %block = affine.vector_load %all[1, 1] : memref<3x4xf32>, vector<2x2xf32>
  vector.store %block, %copy[%c0, %c1] : memref<3x4xf32>, vector<2x2xf32>
  %three = arith.constant 3.0 : f32
  %old = memref.atomic_rmw mulf %three, %copy[%c1, %c1] : (f32, memref<3x4xf32>) -> f32
  // CHECK: 9
  vector.print %old : f32
  %top = vector.load %copy[%c0, %c0] : memref<3x4xf32>, vector<2x4xf32>
  // CHECK: ( ( 0, 5, 6, 3 ), ( 4, 27, 10, 7 ) )
  vector.print %top : vector<2x4xf32>
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %sums:2 = vector.scan <add>, %top, %zeros {inclusive = true, reduction_dim = 1} : vector<2x4xf32>, vector<2xf32>
  // CHECK: ( ( 0, 5, 11, 14 ), ( 4, 31, 41, 48 ) )
  vector.print %sums#0 : vector<2x4xf32>
  %before = memref.generic_atomic_rmw %copy[%c1, %c1] : memref<3x4xf32> {
  ^bb0(%current: f32):
    %less = arith.subf %current, %three : f32
    memref.atomic_yield %less : f32
  }
  %after = memref.load %copy[%c1, %c1] : memref<3x4xf32>
  // CHECK: 24
  vector.print %after : f32
  memref.dealloc %copy : memref<3x4xf32>
  return
}

func.func @main() {
  call @clones() : () -> ()
  call @grows() : () -> ()
  %x = arith.constant 2.0 : f32
  %n = arith.constant 3 : i64
  call @math(%x, %n) : (f32, i64) -> ()
  call @rows() : () -> ()
  return
}
