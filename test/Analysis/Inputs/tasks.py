"""Prints tasks that each read and write one buffer, and then a last read of it.

usage: tasks.py COUNT each|all-but-last|last

The word says which tasks are awaited. With `last`, each depends on the one before.
"""

import sys

count, awaited = int(sys.argv[1]), sys.argv[2]
READ = "func.call @read(%m) : (memref<i32>) -> ()"

print("func.func private @read(%m: memref<i32> {const.readonly, const.immutable}) { return }")
print("func.func @f(%x: i32) {\n%m = memref.alloc() : memref<i32>")
for k in range(count):
    after = f"[%t{k - 1}]" if k and awaited == "last" else ""
    print(f"%t{k} = async.execute {after} {{\n{READ}")
    print("memref.store %x, %m[] : memref<i32>\nasync.yield\n}")
    if awaited in ("each", "last" if k == count - 1 else "all-but-last"):
        print(f"async.await %t{k} : !async.token")
print(f"{READ}\nreturn\n}}")
