"""All that the Rust library makes public has a Python side. rustdoc says what that is, with no help from `build/`."""

import dataclasses
import inspect
import json
import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

import spvisel

# These are unions in Python, or only serve passes.
RUST_ONLY = {"Operand", "Argument", "Edit"}
BY_OTHER_MEANS = {"Builder.with_triple", "Builder.error", "Builder.set_caller"}


@pytest.fixture(scope="module")
def docs():
    subprocess.run(["cargo", "doc", "--quiet", "--no-deps", "--lib"], cwd=ROOT, check=True)
    metadata = subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version=1"], cwd=ROOT)
    return Path(json.loads(metadata)["target_directory"]) / "doc/spvisel"


def items(page, kinds):
    own = re.split(r'id="(?:trait|synthetic)-implementations"', page.read_text())[0]
    return set(re.findall(rf'<(?:section|span) id="(?:{kinds})\.(\w+)"', own))


def pages(folder):
    return {page.name.split(".")[1]: page for kind in ("struct", "enum") for page in folder.glob(f"{kind}.*.html")}


def plain(name):
    return name.replace("_", "").lower()


def test_the_builder_and_its_types(docs):
    wanted = {
        f"{name}.{item}"
        for name, page in pages(docs / "builder").items()
        if name not in RUST_ONLY
        for item in items(page, "method|associatedconstant|variant|structfield")
    }
    assert {"Builder.fadd", "Builder.global_id", "Type.F32", "Space.Workgroup"} < wanted

    def exists(name, item):
        members = map(plain, dir(getattr(spvisel, name, None)))
        return "__init__" in vars(getattr(spvisel, name)) if item == "new" else plain(item) in members

    assert [path for path in sorted(wanted - BY_OTHER_MEANS) if not exists(*path.split("."))] == []


def test_the_options(docs):
    assert items(docs / "struct.Options.html", "method") - {"new"} == spvisel.Options.__optional_keys__


def test_the_reflection(docs):
    found = pages(docs / "reflect")
    assert "EntryPoint" in found
    for name, page in found.items():
        ours = getattr(spvisel.reflect, name)
        if dataclasses.is_dataclass(ours):
            members = [field.name for field in dataclasses.fields(ours)]
        else:
            members = getattr(ours, "__members__", None) or [it.__name__[len(name) :] for it in ours.__subclasses__()]
        assert set(map(plain, members)) == set(map(plain, items(page, "variant|structfield"))), name


def test_no_generated_method_is_hidden_by_one_of_ours():
    generated = spvisel.Builder.__base__
    assert {name for name in vars(generated).keys() & vars(spvisel.Builder) if not name.startswith("_")} == set()


def test_all_that_is_public_has_a_docstring():
    classes = [it for name, it in vars(spvisel).items() if inspect.isclass(it) and not name.startswith("_")]
    members = [
        (f"{cls.__name__}.{name}", member)
        for cls in classes
        for name, member in inspect.getmembers(cls, lambda it: inspect.isfunction(it) or isinstance(it, property))
        if not name.startswith("_")
    ]
    assert len(members) > 300
    assert [name for name, member in [*((cls.__name__, cls) for cls in classes), *members] if not member.__doc__] == []
