"""Prints the stock passes of constmemref-opt that have no kind, and one made-up pass."""

import re
import subprocess

listing = subprocess.check_output(["constmemref-opt", "--list-passes"], text=True)
passes = listing.split("Pass Pipelines:")[0]
names = re.findall(r"^  --(?!const-)([\w-]+)", passes, re.MULTILINE)
option = "--test-classify-passes=names=" + ",".join([*names, "no-such-pass"])
print(subprocess.check_output(["constmemref-test-opt", option], input="", text=True))
print(len(names), "passes")
