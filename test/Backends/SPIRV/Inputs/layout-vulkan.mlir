gpu.module @kernels {
  // CHECK: @bytes_arg_0 {{.*}}array<2 x i32, stride=4>
  gpu.func @bytes(%a: memref<7xi8>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i] : memref<7xi8>
    memref.store %x, %a[%j] : memref<7xi8>
    gpu.return
  }

  // CHECK: @shorts_arg_0 {{.*}}rtarray<i32, stride=4>
  gpu.func @shorts(%a: memref<?xi16>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i] : memref<?xi16>
    memref.store %x, %a[%j] : memref<?xi16>
    gpu.return
  }

  // CHECK: @flags_arg_0 {{.*}}array<2 x i32, stride=4>
  gpu.func @flags(%a: memref<8xi1>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i] : memref<8xi1>
    memref.store %x, %a[%j] : memref<8xi1>
    gpu.return
  }

  // CHECK: @quads_arg_0 {{.*}}array<8 x vector<4xf32>, stride=16>
  gpu.func @quads(%a: memref<8xvector<4xf32>>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i] : memref<8xvector<4xf32>>
    memref.store %x, %a[%j] : memref<8xvector<4xf32>>
    gpu.return
  }

  // CHECK: @complex_arg_0 {{.*}}array<8 x vector<2xf32>, stride=8>
  gpu.func @complex(%a: memref<8xcomplex<f32>>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i] : memref<8xcomplex<f32>>
    memref.store %x, %a[%j] : memref<8xcomplex<f32>>
    gpu.return
  }

  // CHECK: @strided_arg_0 {{.*}}array<19 x f32, stride=4>
  gpu.func @strided(%a: memref<8xf32, strided<[2], offset: 3>>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i] : memref<8xf32, strided<[2], offset: 3>>
    memref.store %x, %a[%j] : memref<8xf32, strided<[2], offset: 3>>
    gpu.return
  }

  // CHECK: @rows_arg_0 {{.*}}rtarray<f32, stride=4>
  gpu.func @rows(%a: memref<?x4xf32>, %i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i, %i] : memref<?x4xf32>
    memref.store %x, %a[%j, %j] : memref<?x4xf32>
    gpu.return
  }

  // CHECK: @uniform_arg_0 {{.*}}array<8 x vector<4xf32>, stride=16>{{.*}}Uniform>
  gpu.func @uniform(%a: !const.memref<8xvector<4xf32>, 4>, %b: memref<vector<4xf32>>, %i: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = const.load %a[%i] : !const.memref<8xvector<4xf32>, 4>
    memref.store %x, %b[] : memref<vector<4xf32>>
    gpu.return
  }

  // CHECK: @image_arg_0 {{.*}}sampled_image
  gpu.func @image(%a: memref<2x2xf32, 12>, %b: memref<f32>, %i: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[%i, %i] : memref<2x2xf32, 12>
    memref.store %x, %b[] : memref<f32>
    gpu.return
  }

  // CHECK: spirv.AtomicIAdd
  gpu.func @atomic(%a: memref<8xi32>, %i: index, %x: i32) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    memref.atomic_rmw addi %x, %a[%i] : (i32, memref<8xi32>) -> i32
    gpu.return
  }

  // CHECK: @pointer_arg_0 {{.*}}(f32 [0])
  gpu.func @pointer(%a: !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // CHECK: @scalar_arg_0 {{.*}}Uniform>
  gpu.func @scalar(%a: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Uniform>}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }

  // The host does not see these, so their elements need not have its sizes.
  // CHECK: spirv.Variable {{.*}}array<8 x vector<3xf32>>
  // CHECK: spirv.Variable {{.*}}array<1 x f32>
  gpu.func @local(%i: index, %j: index) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %a = memref.alloca() : memref<8xvector<3xf32>, 6>
    %x = memref.load %a[%i] : memref<8xvector<3xf32>, 6>
    memref.store %x, %a[%j] : memref<8xvector<3xf32>, 6>
    %b = memref.alloca() : memref<f16, 6>
    %y = memref.load %b[] : memref<f16, 6>
    memref.store %y, %b[] : memref<f16, 6>
    %c = memref.alloc() : memref<8xi4, 3>
    %z = memref.load %c[%i] : memref<8xi4, 3>
    memref.store %z, %c[%j] : memref<8xi4, 3>
    gpu.return
  }
}
