module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess],
               [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>,
    #spirv.resource_limits<>>} {
  gpu.module @kernels {
    // CHECK: @halves_arg_0 {{.*}}array<7 x f16, stride=2>
    gpu.func @halves(%a: memref<7xf16>, %i: index, %j: index) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %x = memref.load %a[%i] : memref<7xf16>
      memref.store %x, %a[%j] : memref<7xf16>
      gpu.return
    }

    // CHECK: @doubles_arg_0 {{.*}}array<7 x f64, stride=8>
    gpu.func @doubles(%a: memref<7xf64>, %i: index, %j: index) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %x = memref.load %a[%i] : memref<7xf64>
      memref.store %x, %a[%j] : memref<7xf64>
      gpu.return
    }

    // CHECK: @unsigned_arg_0 {{.*}}array<7 x ui8, stride=1>
    gpu.func @unsigned(%a: memref<7xui8>, %i: index, %j: index) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %x = memref.load %a[%i] : memref<7xui8>
      memref.store %x, %a[%j] : memref<7xui8>
      gpu.return
    }

    // CHECK: @quads_arg_0 {{.*}}array<7 x vector<4xi8>, stride=4>
    gpu.func @quads(%a: memref<7xvector<4xi8>>, %i: index, %j: index) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %x = memref.load %a[%i] : memref<7xvector<4xi8>>
      memref.store %x, %a[%j] : memref<7xvector<4xi8>>
      gpu.return
    }

    // CHECK: @scalars_arg_0 {{.*}}(i16 [0])
    // CHECK: @scalars_arg_1 {{.*}}(f16 [0])
    gpu.func @scalars(%a: i16, %b: f16) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
  }
}
