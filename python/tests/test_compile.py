import json
import pickle
import subprocess

import numpy as np
import pytest
from conftest import ROOT

import spvisel
from spvisel import Compiler, reflect

SAXPY = ROOT / "examples/saxpy.ll"


@pytest.mark.parametrize("env", ["opencl3.0", "vulkan1.3"])
def test_every_form_of_input_gives_the_same_valid_module(env):
    compiler = Compiler(target_env=env, verify=True)
    output = compiler.compile(SAXPY)
    subprocess.run(["spirv-val", "--target-env", env.replace("3.0", "2.2"), "-"], input=bytes(output), check=True)
    assert output.words.tobytes() == bytes(output)
    module = compiler.read(SAXPY)
    legal = compiler.run_until(module, "legalize")
    assert (module.stage, legal.stage) == ("read", "legalize")
    windows = "\ufeff" + SAXPY.read_text().replace("\n", "\r\n")
    for source in SAXPY.read_text(), SAXPY.read_bytes(), windows, module, module, str(module), legal:
        assert compiler.compile(source).text == output.text


def test_bitcode():
    command = ["clang-22", "-target", "spirv64", "-x", "cl", "-O2", "-c", "-emit-llvm", "-o", "-", "-"]
    bitcode = subprocess.check_output(command, input=b"kernel void clear(global int *p) { *p = 0; }")
    assert bitcode.startswith(b"BC")
    assert [entry.name for entry in spvisel.compile(bitcode).reflection.entry_points] == ["clear"]


def test_reflection_is_typed():
    output = spvisel.compile(SAXPY, target_env="vulkan1.3")
    (entry,) = output.reflection.entry_points
    a, _, y = entry.arguments
    assert (a.name, a.passing, a.number) == ("a", reflect.PassingPushConstant(0, 4), reflect.Number(True, 32, 1))
    assert (y.passing, y.number) == (reflect.PassingDescriptor(set=0, binding=1), None)
    assert entry.workgroup_size_ids == (0, 1, 2)
    assert json.loads(output.reflection_json)["entry_points"][0]["push_constant_size"] == entry.push_constant_size


def test_options():
    assert spvisel.compile(SAXPY, target_env=None).reflection.target_env.startswith("opencl")
    assert (
        spvisel.compile(SAXPY, target_env="vulkan1.3", device_addresses=True)
        .reflection.entry_points[0]
        .arguments[1]
        .address
    )
    assert spvisel.compile(SAXPY, parallel=True).text == spvisel.compile(SAXPY).text
    with pytest.raises(spvisel.UsageError, match="SPV_NONE"):
        Compiler(extensions=["khr", "+SPV_NONE"])
    with pytest.raises(TypeError, match="the nearest is `target_env`"):
        Compiler(target="vulkan1.3")
    with pytest.raises(TypeError, match="`optimize` needs a bool"):
        Compiler(optimize="no")
    with pytest.raises(OverflowError, match="`table_limit` needs an int from 0"):
        Compiler(table_limit=-1)


def test_rules(tmp_path):
    (tmp_path / "règle.td").write_text(
        'include "spvisel.td"\ndef mine : Combine<(G_MUL NonBoolInt:$x, 3), (G_ADD $x, (G_ADD $x, $x))>;'
    )
    (tmp_path / "all.td").write_text('include "règle.td"')
    source = "define spir_func i32 @f(i32 %x) { %y = mul i32 %x, 3  ret i32 %y }"
    assert "OpIMul" in spvisel.compile(source).text
    assert "OpIMul" not in Compiler(rules=[tmp_path / "all.td"]).compile(source).text


def test_linking(interpreter):
    b = spvisel.Builder()
    answer = b.declare_function("answer", [], spvisel.Type.I32)
    b.set_linkage(answer, spvisel.Linkage.EXTERNAL)
    with b.kernel("k", out=spvisel.Pointer(spvisel.Type.I32)) as (out,):
        out[0] = b.call(answer, [])
    out = np.zeros(1, np.int32)
    interpreter.compile(Compiler().link(b.finish(), "define i32 @answer() { ret i32 42 }")).launch("k", 1, out)
    assert out[0] == 42


def test_an_import_gets_a_warning_unless_it_is_meant():
    source = "declare void @f()\ndefine spir_kernel void @k() { call void @f()  ret void }"
    with pytest.warns(RuntimeWarning, match="<input>:2:.*`f`.* linked"):
        spvisel.compile(source)
    assert "Import" in spvisel.compile(source, library=True).text


def test_an_error_has_its_place_and_survives_pickling():
    with pytest.raises(spvisel.MalformedError) as caught:
        Compiler().read("define void @f() {\n  ret i32 %é\n}", "f.ll")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.place.file, error.place.line, error.place.source_line) == ("f.ll", 2, "  ret i32 %é")
    assert str(error) == f"f.ll:2:{error.place.column}: {error.message}"


def test_a_source_of_the_wrong_kind(tmp_path):
    with pytest.raises(TypeError, match="pathlib.Path"):
        spvisel.compile("saxpy.ll")
    with pytest.raises(TypeError, match="not a `int`"):
        spvisel.compile(3)
    with pytest.raises(FileNotFoundError):
        spvisel.compile(tmp_path / "none.ll")
    with (tmp_path / "huge.ll").open("wb") as file:
        file.truncate(1 << 32)
    with pytest.raises(spvisel.LimitError):
        spvisel.compile(tmp_path / "huge.ll")
