"""Compares what the tool says of random programs with what they do when they run.

usage: compare.py FIRST_SEED COUNT [TOOL [OPTION...]]

  verdict   a program that breaks a rule in some run fails --const-verify=strict
  fact      in the other runs, each inferred or exported fact is true
  clone     after --const-elide-clones, those runs print the same
  migration an accepted program is still accepted after --const-infer and
            --const-legalize-casts, if no run uses freed memory

It prints each program that is judged wrongly, and then how much was compared.
"""

import bisect
import itertools
import re
import subprocess
import sys
from collections import Counter

from generate import Generator
from interpret import interpret
from render import render

RUNS = list(itertools.product(itertools.product([True, False], repeat=2), range(3)))
# The parts of a trace that each fact rules out.
FACTS = {
    "readonly": ["changed_through"],
    "unchanged": ["changed_through", "changed_during_call"],
    "immutable": ["changed_through", "changed_during_call", "passed_invalid"],
    "exclusive": ["not_exclusive"],
}


def run_tool(tool, texts, *passes):
    """Runs on all programs at once, each of which is a module."""
    return subprocess.run(
        [*tool, *passes, "--mlir-print-op-on-diagnostic=false"],
        input="\n".join(texts.values()),
        capture_output=True,
        text=True,
        check=False,
    )


def find_rejected(tool, texts, *options):
    starts = list(itertools.accumulate(text.count("\n") + 1 for text in texts.values()))
    output = run_tool(tool, texts, *options).stderr
    errors = re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", output, re.MULTILINE)
    for _, message in errors:
        assert re.search(r"\(rule C\d\)$", message), message
    seeds = list(texts)
    return {seeds[bisect.bisect_left(starts, int(line))] for line, _ in errors}


def transform(tool, texts, *passes):
    done = run_tool(tool, texts, *passes)
    assert done.returncode == 0, done.stderr[-2000:]
    parts = re.split(r"^ *module @p(\d+) ", done.stdout, flags=re.MULTILINE)
    return dict(zip(map(int, parts[1::2]), parts[2::2]))


def read_facts(inferred, erased):
    """Yields each parameter that either output has a fact for, and that fact."""
    for name, parameters in re.findall(r"func private @(f\d)\((.*)", inferred):
        for index, text in enumerate(parameters.split("%arg")[1:3]):
            yield from (((name, index), word) for word in FACTS if f"const.{word}" in text)
    for name, words in re.findall(r"@(f\d)\(.*facts = {args = \[(.*?)\]", erased):
        for index, word in enumerate(re.findall(r"\w+", words)):
            if word != "none":
                yield (name, index), word


def find_false_fact(facts, trace):
    for parameter, word in facts:
        if any(parameter in getattr(trace, part) for part in FACTS[word]):
            return f"{word} is false of {parameter}"
    return None


def find_names(text):
    return set(re.findall(r'name = "(%v\d+)"', text))


def may_print(program, flags, output, trace):
    """Tasks that race may print it under another schedule."""
    others = (interpret(program, flags, schedule) for schedule in range(500))
    return any(run and run.output == output for run in itertools.chain([trace], others))


def judge(program, traces, is_rejected, facts, removed):
    """Returns the kind and description of a wrong answer, or None."""
    for (flags, schedule), trace in zip(RUNS, traces):
        if not trace or (trace.breaks_rule and is_rejected):
            continue
        if trace.breaks_rule:
            return "verdict", f"accepted, but breaks a rule with flags {flags}"
        if problem := find_false_fact(facts, trace):
            return "fact", f"{problem} with flags {flags}"
        elided = interpret(program, flags, schedule, removed) if removed else trace
        if not elided or not may_print(program, flags, elided.output, trace):
            return "clone", f"removing {sorted(removed)} shows with flags {flags}"
    return None


def main(first, count, *tool):
    tool = tool or ["constmemref-opt"]
    seeds = range(int(first), int(first) + int(count))
    programs = {seed: Generator(seed).program() for seed in seeds}
    texts = {seed: render(f"p{seed}", programs[seed]) for seed in seeds}
    rejected = find_rejected(tool, texts, "--const-verify=strict")
    with_errors = find_rejected(tool, texts, "--const-verify")
    erasable = {seed: texts[seed] for seed in seeds if seed not in with_errors}
    inferred = transform(tool, texts, "--const-infer")
    erased = transform(tool, erasable, "--const-erase=keep-facts")
    elided = transform(tool, erasable, "--const-elide-clones")
    migrate = ["--const-infer", "--const-legalize-casts", "--const-verify"]
    broken = find_rejected(tool, erasable, *migrate)

    wrong, totals = Counter(), Counter()
    for seed, program in programs.items():
        facts = list(read_facts(inferred[seed], erased.get(seed, "")))
        removed = find_names(texts[seed]) - find_names(elided.get(seed, texts[seed]))
        totals.update(word for _, word in facts)
        totals["removed"] += len(removed)
        traces = [interpret(program, *run) for run in RUNS]
        is_correct = all(trace and not trace.breaks_rule for trace in traces)
        totals["correct"] += is_correct
        totals["false alarms"] += is_correct and seed in rejected
        answer = judge(program, traces, seed in rejected, facts, removed)
        if is_correct and seed in broken:
            answer = "migration", "rejected after migration"
        if answer:
            wrong[answer[0]] += 1
            print(f"// seed {seed}: {answer[1]}\n{texts[seed]}")

    print(f"{len(seeds) - len(rejected)} accepted, {len(rejected)} rejected")
    print(*(f"{totals[word]} {word}" for word in FACTS), sep=", ")
    print(f"{totals['removed']} clones and frees removed")
    print(f"{totals['false alarms']} of {totals['correct']} correct programs are rejected")
    print("wrong:", *(f"{wrong[kind]} {kind}s" for kind in ("verdict", "fact", "clone", "migration")))
    return bool(wrong)


sys.exit(main(*sys.argv[1:]))
