// Bytes and shorts that are packed into words lie where the host has them. The
// host passes 64 floats in each buffer, and expects out = 2 * x + y.
// REQUIRES: clang, spirv-val, vulkan
// RUN: constmemref-opt %s --const-to-spirv | constmemref-translate --emit-spirv -o %t.spv
// RUN: spirv-val --target-env vulkan1.1 %t.spv
// RUN: clang %S/Inputs/vulkan-saxpy.c -lvulkan -o %t
// RUN: env MESA_SHADER_CACHE_DISABLE=true %t < %t.spv | FileCheck %s

// CHECK: 64 of 64 correct
func.func @saxpy(%x: !const.memref<64x4xi8>, %y: !const.memref<?x2xi16>, %out: memref<64x4xi8>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
  %i = gpu.block_id x
  %zero = arith.constant 0 : i32
  %x_bits = affine.for %j = 0 to 4 iter_args(%bits = %zero) -> i32 {
    %byte = const.load %x[%i, %j] : !const.memref<64x4xi8>
    %wide = arith.extui %byte : i8 to i32
    %place = affine.apply affine_map<(j) -> (8 * j)>(%j)
    %shift = arith.index_cast %place : index to i32
    %shifted = arith.shli %wide, %shift : i32
    %more = arith.ori %bits, %shifted : i32
    affine.yield %more : i32
  }
  %y_bits = affine.for %j = 0 to 2 iter_args(%bits = %zero) -> i32 {
    %short = const.load %y[%i, %j] : !const.memref<?x2xi16>
    %wide = arith.extui %short : i16 to i32
    %place = affine.apply affine_map<(j) -> (16 * j)>(%j)
    %shift = arith.index_cast %place : index to i32
    %shifted = arith.shli %wide, %shift : i32
    %more = arith.ori %bits, %shifted : i32
    affine.yield %more : i32
  }
  %a = arith.bitcast %x_bits : i32 to f32
  %b = arith.bitcast %y_bits : i32 to f32
  %twice = arith.addf %a, %a : f32
  %sum = arith.addf %twice, %b : f32
  %bits = arith.bitcast %sum : f32 to i32
  affine.for %j = 0 to 4 {
    %place = affine.apply affine_map<(j) -> (8 * j)>(%j)
    %shift = arith.index_cast %place : index to i32
    %shifted = arith.shrui %bits, %shift : i32
    %byte = arith.trunci %shifted : i32 to i8
    memref.store %byte, %out[%i, %j] : memref<64x4xi8>
  }
  return
}
