# Weighs x by w read backwards.
def weigh(in x[3], in w[3], out y[3]) {
  y = reverse w
  y = y * x
}

# Adds the first two elements of x to those of y, three times.
def raise(in x[3], out y[3]) {
  let a = head 2 x
  let b = head 2 y
  repeat 3 {
    b = b + a
  }
}

def main() {
  var x = [1, 2, 3]
  var w = [10, 100, 1000]
  var y = [0, 0, 0]
  weigh(x, w, y)
  print y  # [1000, 200, 30]
  y = reverse y
  y = y + x
  print y  # [31, 202, 1003]
  raise(x, y)
  print y  # [34, 208, 1003]
}
