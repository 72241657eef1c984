# Weighs x by w read backwards.
def weigh(in x[3], in w[3], out y[3]) {
  y = reverse w
  y = y * x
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
}
