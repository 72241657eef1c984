// What SPIR-V would not lay out as the host does. layout.test has the near
// twins that are accepted.
// RUN: constmemref-opt %s --const-to-spirv --split-input-file --verify-diagnostics

// Element types.
gpu.module @kernels {
  // expected-error @+2 {{argument #0 of 'half' holds 'f16', which the target does not support}}
  // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': Float16, StorageBuffer16BitAccess}}
  gpu.func @half(%a: !const.memref<8xf16>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'brain' holds 'bf16', which the target does not support}}
  // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': BFloat16TypeKHR, StorageBuffer16BitAccess, SPV_KHR_bfloat16}}
  gpu.func @brain(%a: memref<?xbf16>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'double' holds 'f64', which the target does not support}}
  // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': Float64}}
  gpu.func @double(%a: memref<8xf64>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'bytes' holds 'vector<4xi8>', which the target does not support}}
  // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': Int8, StorageBuffer8BitAccess, SPV_KHR_8bit_storage}}
  gpu.func @bytes(%a: memref<8xvector<4xi8>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'unsigned' holds 'ui8', which the target does not support}}
  // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': Int8, StorageBuffer8BitAccess, SPV_KHR_8bit_storage}}
  gpu.func @unsigned(%a: memref<8xui8>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'triples' holds 'vector<3xf32>', which takes 128 bits on the host but 96 in SPIR-V}}
  // expected-note @+1 {{use a vector of 4 elements}}
  gpu.func @triples(%a: memref<8xvector<3xf32>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'indices' holds 'index', which takes 64 bits on the host but 32 in SPIR-V}}
  // expected-note @+1 {{use an integer of 8, 16, 32 or 64 bits}}
  gpu.func @indices(%a: memref<8xindex>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'nibbles' holds 'i4', which takes 8 bits on the host but 4 in SPIR-V}}
  // expected-note @+1 {{use an integer of 8, 16, 32 or 64 bits}}
  gpu.func @nibbles(%a: memref<8xi4>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'odd' holds 'i24', which has no layout in SPIR-V}}
  // expected-note @+1 {{use signless integers or floats of 8 to 64 bits, or vectors of 2 or 4 of them}}
  gpu.func @odd(%a: memref<8xi24>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'long' holds 'vector<8xf32>', which has no layout in SPIR-V}}
  // expected-note @+1 {{use signless integers or floats of 8 to 64 bits, or vectors of 2 or 4 of them}}
  gpu.func @long(%a: memref<8xvector<8xf32>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'scalable' holds 'vector<[4]xf32>', which has no layout in SPIR-V}}
  // expected-note @+1 {{use signless integers or floats of 8 to 64 bits, or vectors of 2 or 4 of them}}
  gpu.func @scalable(%a: memref<8xvector<[4]xf32>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'nested' holds 'memref<f32>', which has no layout in SPIR-V}}
  // expected-note @+1 {{use signless integers or floats of 8 to 64 bits, or vectors of 2 or 4 of them}}
  gpu.func @nested(%a: memref<8xmemref<f32>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'atomic' holds 'i8', which 'memref.atomic_rmw' cannot access in SPIR-V}}
  // expected-note @+1 {{use 32-bit elements}}
  gpu.func @atomic(%a: memref<8xi8>, %i: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %one = arith.constant 1 : i8
    memref.atomic_rmw addi %one, %a[%i] : (i8, memref<8xi8>) -> i8
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'matrix' holds 'i8', which 'gpu.subgroup_mma_store_matrix' cannot access in SPIR-V}}
  // expected-note @+1 {{use 32-bit elements}}
  gpu.func @matrix(%a: memref<16x16xi8>, %i: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %m = ub.poison : !gpu.mma_matrix<16x16xsi8, "COp">
    gpu.subgroup_mma_store_matrix %m, %a[%i, %i] {leadDimension = 16 : index}
        : !gpu.mma_matrix<16x16xsi8, "COp">, memref<16x16xi8>
    gpu.return
  }

  gpu.func @local(%i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+2 {{a buffer of type 'memref<8xf16, 3>' holds 'f16', which the target does not support}}
    // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': Float16}}
    %a = memref.alloc() : memref<8xf16, 3>
    %x = memref.load %a[%i] : memref<8xf16, 3>
    memref.store %x, %a[%j] : memref<8xf16, 3>
    gpu.return
  }
}

// -----

// Storage alone does not let a kernel hold the value.
module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess],
               [SPV_KHR_storage_buffer_storage_class, SPV_KHR_16bit_storage]>,
    #spirv.resource_limits<>>} {
  gpu.module @kernels {
    // expected-error @+2 {{argument #0 of 'half' holds 'f16', which the target does not support}}
    // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': Float16}}
    gpu.func @half(%a: memref<8xf16>) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
  }
}

// -----

// Shapes and layouts.
gpu.module @kernels {
  // expected-error @+2 {{argument #0 of 'reversed' reaches element 7, but its SPIR-V array would have a length of 6}}
  // expected-note @+1 {{use a buffer with the identity layout, in which only the first size may be dynamic, and take views in the kernel}}
  gpu.func @reversed(%a: memref<8xf32, strided<[-1], offset: 7>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'overlapping' reaches element 6, but its SPIR-V array would have a length of 4}}
  // expected-note @+1 {{use a buffer with the identity layout, in which only the first size may be dynamic, and take views in the kernel}}
  gpu.func @overlapping(%a: memref<4x4xf32, strided<[1, 1]>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'cell' reaches element 3, but its SPIR-V array would have a length of 1}}
  // expected-note @+1 {{use a buffer with the identity layout, in which only the first size may be dynamic, and take views in the kernel}}
  gpu.func @cell(%a: memref<f32, strided<[], offset: 3>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'flags' reaches element 14, but its SPIR-V array would have a length of 8}}
  // expected-note @+1 {{use a buffer with the identity layout, in which only the first size may be dynamic, and take views in the kernel}}
  gpu.func @flags(%a: memref<8xi1, strided<[2]>>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'huge' reaches elements outside the range of a 32-bit index}}
  // expected-note @+1 {{use a smaller buffer, or another layout}}
  gpu.func @huge(%a: memref<4611686018427387904x4xf32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'empty' is empty, which a SPIR-V array cannot be}}
  // expected-note @+1 {{make its first size dynamic}}
  gpu.func @empty(%a: memref<0xf32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'rows' needs static strides and a static offset}}
  // expected-note @+1 {{use a buffer with the identity layout, in which only the first size may be dynamic, and take views in the kernel}}
  gpu.func @rows(%a: memref<4x?xf32>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i, %i] : memref<4x?xf32>
    memref.store %x, %a[%j, %j] : memref<4x?xf32>
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'unranked' has no rank}}
  // expected-note @+1 {{use a ranked memref}}
  gpu.func @unranked(%a: memref<*xf32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// Storage classes.
gpu.module @kernels {
  // expected-error @+2 {{argument #0 of 'workgroup' is in storage class Workgroup, which a kernel cannot be passed}}
  // expected-note @+1 {{use the default memory space}}
  gpu.func @workgroup(%a: memref<8xf32, 3>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'pushed' is in storage class PushConstant, which a kernel cannot be passed}}
  // expected-note @+1 {{use the default memory space}}
  gpu.func @pushed(%a: memref<8xf32, 7>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'unmapped' is in a memory space that has no storage class}}
  // expected-note @+1 {{use the default memory space, or a '#spirv.storage_class'}}
  gpu.func @unmapped(%a: memref<8xf32, 2>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'uniform' is in storage class Uniform, which needs a static shape and elements of 16 or 32 bytes}}
  // expected-note @+1 {{use the default memory space}}
  gpu.func @uniform(%a: !const.memref<8xf32, 4>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'dynamic' is in storage class Uniform, which needs a static shape and elements of 16 or 32 bytes}}
  // expected-note @+1 {{use the default memory space}}
  gpu.func @dynamic(%a: memref<?xvector<4xf32>, 4>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'written' is written, but storage class Uniform is read-only}}
  // expected-note @+1 {{use the default memory space}}
  gpu.func @written(%a: memref<8xvector<4xf32>, 4>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i] : memref<8xvector<4xf32>, 4>
    memref.store %x, %a[%j] : memref<8xvector<4xf32>, 4>
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'image' holds 'f64', which has no image format}}
  // expected-note @+1 {{use 'f16', 'f32', 'i16' or 'i32'}}
  gpu.func @image(%a: memref<2x2xf64, 12>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{a buffer of type 'memref<8xf32, 3>' is an attribution, which cannot be lowered to SPIR-V}}
  // expected-note @+1 {{use 'memref.alloc' in memory space 3 for a workgroup, or 'memref.alloca' in 6 for a thread}}
  gpu.func @attribution(%i: index, %j: index) workgroup(%a: memref<8xf32, 3>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i] : memref<8xf32, 3>
    memref.store %x, %a[%j] : memref<8xf32, 3>
    gpu.return
  }
}

// -----

// Arguments that are passed by value.
gpu.module @kernels {
  // expected-error @+2 {{argument #0 of 'byte' holds 'i8', which the target does not support}}
  // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': Int8, StorageBuffer8BitAccess, SPV_KHR_8bit_storage}}
  gpu.func @byte(%a: i8) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'flag' has type 'i1', which a kernel cannot take by value}}
  // expected-note @+1 {{pass it in a memref}}
  gpu.func @flag(%a: i1) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'vector' has type 'vector<4xf32>', which a kernel cannot take by value}}
  // expected-note @+1 {{pass it in a memref}}
  gpu.func @vector(%a: vector<4xf32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'tensor' has type 'tensor<4xf32>', which a kernel cannot take by value}}
  // expected-note @+1 {{pass it in a memref}}
  gpu.func @tensor(%a: tensor<4xf32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'pointer' has type '!spirv.ptr<f32, StorageBuffer>', which a kernel cannot take by value}}
  // expected-note @+1 {{pass it in a memref}}
  gpu.func @pointer(%a: !spirv.ptr<f32, StorageBuffer>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'nibble' holds 'i4', which takes 8 bits on the host but 32 in SPIR-V}}
  // expected-note @+1 {{use an integer of 8, 16, 32 or 64 bits}}
  gpu.func @nibble(%a: i4) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // expected-error @+2 {{argument #0 of 'pushed' is in no storage class that can be bound}}
  // expected-note @+1 {{name StorageBuffer or Uniform in its 'spirv.interface_var_abi'}}
  gpu.func @pushed(%a: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), PushConstant>}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

// OpenCL.
module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    // expected-error @+2 {{argument #0 of 'bytes' holds 'i8', which the target does not support}}
    // expected-note @+1 {{use 32-bit integers or floats, or add to 'spirv.target_env': Int8}}
    gpu.func @bytes(%a: memref<8xi8>) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }

    // expected-error @+2 {{argument #0 of 'signed' holds 'si32', which has no layout in SPIR-V}}
    // expected-note @+1 {{use signless integers or floats of 8 to 64 bits, or vectors of 2 or 4 of them}}
    gpu.func @signed(%a: memref<8xsi32>) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }

    // expected-error @+2 {{argument #0 of 'private' is in storage class Function, which a kernel cannot be passed}}
    // expected-note @+1 {{use the default memory space}}
    gpu.func @private(%a: memref<8xf32, 6>) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }

    // expected-error @+2 {{argument #0 of 'written' is written, but storage class UniformConstant is read-only}}
    // expected-note @+1 {{use the default memory space}}
    gpu.func @written(%a: memref<8xf32, 4>, %i: index, %j: index) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %x = memref.load %a[%i] : memref<8xf32, 4>
      memref.store %x, %a[%j] : memref<8xf32, 4>
      gpu.return
    }

    gpu.func @shifted(%a: memref<?xf32>, %i: index, %j: index) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      // expected-error @+2 {{a buffer of type 'memref<?xf32, strided<[1], offset: 4>>' is reinterpreted at an offset, which SPIR-V would add twice}}
      // expected-note @+1 {{use 'memref.subview'}}
      %b = memref.reinterpret_cast %a to offset: [4], sizes: [%i], strides: [1]
          : memref<?xf32> to memref<?xf32, strided<[1], offset: 4>>
      %x = memref.load %b[%i] : memref<?xf32, strided<[1], offset: 4>>
      memref.store %x, %b[%j] : memref<?xf32, strided<[1], offset: 4>>
      gpu.return
    }
  }
}
