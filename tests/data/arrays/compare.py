"""Compares the playground's arrays and tensors with the real ones. python-arrays.test.js runs it as a program.

Each line of numpy.txt and torch.txt is a case, then ` #> ` and what it gave on float32 data, then the same for int32.
Those were recorded on x86-64 with NumPy 2.4.6 and PyTorch 2.13.0. To record them again:

    python tests/data/arrays/compare.py numpy
    python tests/data/arrays/compare.py torch
"""

import collections
import copy
import functools
import math
import operator
import pickle
import random
import sys
import warnings

import numpy as np

VALUES = [12, 20, 28, 4, 8, 24, 4, 16, 8, 20, 12, 28]
DTYPES = ["float32", "int32"]
MARK = " #> "


class Evaluator:
    """Gives each symbol the value that it would have if the data were VALUES."""

    def __init__(self):
        self.values = list(VALUES)
        self.events_read = 0

    def __call__(self, cell):
        if type(cell).__name__ != "Symbol":
            return cell
        events = sys.modules["tracer.recording"].current.events
        for event in events[self.events_read :]:
            left, right, _ = event["combine"]
            self.values += [self.values[a] + self.values[b] for a, b in zip(left, right)]
        self.events_read = len(events)
        is_tainted = cell.taint and not cell.taint.is_final
        return "tainted" if is_tainted else float(self.values[cell.number] * cell.scale)


def described(thing, evaluate):
    if isinstance(thing, (list, tuple)):
        return "[" + " ".join(described(item, evaluate) for item in thing) + "]"
    if type(thing).__name__ in ("ndarray", "Tensor", "Parameter"):
        return f"{thing.dtype}{list(thing.shape)}{described(thing.reshape(-1).tolist(), evaluate)}"
    if isinstance(thing, np.generic):
        return f"{thing.dtype}({described(thing.item(), evaluate)})"
    value = evaluate(thing)
    return f"{value:.4g}" if type(value) in (int, float) else str(value)


def outcome(code, scope, evaluate):
    *statements, last = code.split("; ")
    scope = {**globals(), **scope}
    before = [described(scope[name], evaluate) for name in "ab"]
    try:
        exec("; ".join(statements), scope)
        try:
            expression = compile(last, "case", "eval")
        except SyntaxError:
            expression = compile(last, "case", "exec")
        result = described(eval(expression, scope), evaluate)
    except Exception:
        return "raises"
    after = [described(scope[name], evaluate) for name in "ab"]
    return " ".join([result, *(f"{name}={new}" for name, old, new in zip("ab", before, after) if old != new)])


def outcome_on(data, code, library, evaluate):
    a, b = copy.deepcopy(data[:6]), copy.deepcopy(data[6:])
    with warnings.catch_warnings(action="ignore"):
        return outcome(code, {**library, "a": a, "b": b, "m": b.reshape(2, 3)}, evaluate)


def compare_recorded(text, data, ordinary, library):
    """Runs each case on the symbols in `data`, and on the numbers in `ordinary`."""
    evaluate = Evaluator()
    column = DTYPES.index(str(data.dtype).removeprefix("torch."))
    lines = text.splitlines()
    for line in lines:
        code, *recorded = line.split(MARK)
        for given in (data, ordinary):
            found = outcome_on(given, code, library, evaluate)
            if found != recorded[column]:
                print(f"{code} gives {found}, not {recorded[column]}")
    print(len(lines), "cases")


def random_statement(dice):
    def name():
        return dice.choice("abcd")

    def part(length):
        start, step = dice.randrange(4), dice.choice([1, 1, 1, 2, -1])
        if step < 0:
            return f"{name()}[{start}:{start + length}][::-1]"
        return f"{name()}[{start}:{start + length * step}:{step}]"

    n, k = dice.randrange(4), dice.randrange(1, 4)
    return dice.choice(
        [
            f"{part(n)} += {part(n)}",
            f"{part(n)} = {part(n)}",
            f"{part(n)} = 0",
            f"np.add({part(n)}, {part(n)}, out={part(n)})",
            f"np.copyto({part(n)}, {part(n)})",
            f"{name()}[{n}] += {name()}[-{k}]",
            f"{name()}[[{n}, {k}]] += {part(2)}",
            f"np.add.at({name()}, [{n}, {k}], {part(2)})",
            f"np.array_split({name()}, {k})[-1][:1] += {part(1)}",
            f"{name()}[:4].reshape(2, 2).T[{n % 2}] += {part(2)}",
            f"{name()} = {name()}[{n % 2}:]",
            f"{name()} = {name()}[::-1].ravel()",
            f"{name()} = np.asarray({name()}, np.{dice.choice([*DTYPES[:1], 'float64'])})",
            f"{name()} = np.concatenate([{name()}[:5], {part(k)}])",
            f"{name()} = np.append({name()}[:7], [0] * {n})",
            f"{name()} = np.pad({name()}[:6], ({n}, {k}))",
            f"{name()} = np.roll({name()}, {k})",
            f"{name()} = np.zeros_like({name()})",
            f"{name()} = np.cumsum({name()})",
            f"{name()} = np.stack([{name()}[:5], {name()}[:5]]).sum(axis=0)",
            f"{name()} = ({name()} / {2**k}) * {2**k}",
            f"{name()} = np.array({name()}.tolist(), float)",
        ]
    )


def compare_random(seed, count, data):
    """Runs random programs on the symbols in `data` and on real NumPy, and compares all arrays after each line."""
    real, dice, evaluate = sys.modules["numpy"], random.Random(seed), Evaluator()
    assert real is not np

    def step(statement, scope):
        try:
            exec(statement, scope)
        except (IndexError, TypeError, ValueError) as error:
            return type(error).__name__
        return [(str(scope[name].dtype), [evaluate(x) for x in scope[name].tolist()]) for name in "abcd"]

    for _ in range(count):
        ours, theirs = [
            {"np": library, "a": d[:8].copy(), "b": d[4:].copy(), "c": d.copy(), "d": library.zeros(8, d.dtype)}
            for library, d in ((np, data), (real, real.array(VALUES, data.dtype)))
        ]
        program = []
        for _ in range(12):
            program.append(random_statement(dice))
            found, expected = step(program[-1], ours), step(program[-1], theirs)
            if found != expected:
                print(*program, f"gives {found}", f"not {expected}", sep="\n")
                return
    print(count, "programs")


def record(name):
    library, convert = {}, np.asarray
    if name == "torch":
        torch = __import__("torch")
        library, convert = {"torch": torch, "F": torch.nn.functional}, torch.from_numpy
    path = f"{__file__.removesuffix('compare.py')}{name}.txt"
    with open(path) as file:
        codes = [line.split(MARK)[0] for line in file.read().splitlines()]
    with open(path, "w") as file:
        for code in codes:
            results = [outcome_on(convert(np.array(VALUES, dtype)), code, library, Evaluator()) for dtype in DTYPES]
            print(code, *results, sep=MARK, file=file)


if __name__ == "__main__":
    record(sys.argv[1])
