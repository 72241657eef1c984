"""Runs a command, and prints all that it says, and then its exit status."""

import subprocess
import sys

print("status", subprocess.run(sys.argv[1:], stderr=subprocess.STDOUT, check=False).returncode)
