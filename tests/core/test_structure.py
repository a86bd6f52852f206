"""Two rules that no import can show: only the policy lets a thing be said, and what decides holds no English."""

import ast
import re
from pathlib import Path

import firstsight

PACKAGE = Path(firstsight.__file__).parent
SOURCES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
# What decides and speaks. The rest has only the commands' own messages, which are printed.
SPEAKING = (
    *("modes/", "policy/", "view/", "model/", "meaning/", "dialogue/", "hub/", "vision/", "reading/", "teaching/"),
    *("languages/__init__.py", "pipeline.py", "api.py"),
)
THE_MODELS_OWN = {"model/prompts.py", "model/asking.py"}
SENTENCE = re.compile(r"\s*[A-Z][a-z']*(?: [\w',]+)+[.?!]|.*\b(?:ahead|on your) \w")


def callers(name):
    return {
        path
        for path, tree in SOURCES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and any(isinstance(each, ast.Name) and each.id == name for each in (node.func, *node.args[:1]))
        and not (isinstance(node.func, ast.Name) and node.func.id == "isinstance")
    }


def unspoken(tree):
    """Docstrings, errors and what is logged."""
    for node in ast.walk(tree):
        called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        documenting = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if (
            documenting
            or isinstance(node, ast.Raise)
            or called.startswith("log.")
            or called.endswith(("Error", "super().__init__"))
        ):
            yield from ast.walk(node)


def test_only_the_policy_makes_rulings():
    assert callers("Ruling") == {"policy/gate.py"}


def test_only_a_language_makes_sentences():
    """But for `flash`, which records the wearable's own clips and talks its builder through a self-test."""
    assert {path.partition("/")[0] for path in callers("Sentence") - {"cli/flash.py"}} == {"languages"}


def test_what_decides_holds_no_english():
    assert all(any(path.startswith(each) for path in SOURCES) for each in SPEAKING)
    found = []
    for path, tree in SOURCES.items():
        exempt = set(unspoken(tree))
        texts = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
        if path.startswith(SPEAKING):
            found += [(path, node.value) for node in texts if node not in exempt and SENTENCE.match(node.value)]
    assert {path for path, _ in found} == THE_MODELS_OWN, found
