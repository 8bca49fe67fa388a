import numpy
import pytest
from support import PROGRAM, SAXPY, solution_of

import warpglass


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


@pytest.mark.parametrize(
    "form",
    [
        numpy.asarray,
        OnlyDlpack,
        numpy.ndarray.tolist,
        lambda x: x.astype(">f8"),
        lambda x: numpy.repeat(x, 2)[::2],
    ],
)
def test_arrays_go_in_and_come_back(form):
    x = numpy.arange(1000, dtype=numpy.float32) / 4
    y = numpy.ones_like(x)
    result = warpglass.run(
        SAXPY,
        {"n": numpy.int64(1000), "a": 2.0, "x": form(x), "y": y},
        grid="ceil(n / 256)",
        block=256,
        profile=True,
    )
    result.assert_clean()
    assert result["y"].dtype == numpy.float32
    assert (result["y"] == 2 * x + 1).all()
    assert (y == 1).all()
    assert result.counters["global_store_sectors"] == 125


def test_shapes_structs_symbols_and_fills():
    source = """
        struct Matrix { int width; float *cells; };
        __constant__ float offset[1];
        __global__ void flip(Matrix in, float *out, float2 scale)
        {
            out[threadIdx.x * blockDim.y + threadIdx.y] =
                in.cells[threadIdx.y * in.width + threadIdx.x] * scale.y + offset[0];
        }"""
    cells = numpy.asfortranarray(numpy.arange(6.0).reshape(2, 3))
    values = {"in": {"width": 3, "cells": cells}, "out": "empty(3, 2)", "scale": (1, 10)}
    result = warpglass.run(source, values, block=(3, 2), symbols={"offset": [0.5]})
    assert result["out"].tolist() == (cells.T * 10 + 0.5).tolist()


def test_one_array_under_two_names_is_one_buffer():
    data = numpy.arange(64, dtype=numpy.int32)
    result = warpglass.run(
        "__global__ void k(int *in, int *out) { out[threadIdx.x] = in[63 - threadIdx.x]; }",
        {"in": data, "out": data},
        block=64,
    )
    assert result.findings[0].kind == "race"


def test_only_what_was_checked_is_clean():
    values = {"n": 9, "a": 1, "x": "zeros(8)", "y": "zeros(8)"}
    overrun = warpglass.run(SAXPY, values, block=32)
    assert (overrun.findings[0].kind, overrun.findings[0].line) == ("out-of-bounds", 5)
    with pytest.raises(AssertionError, match=r"x\[8\]"):
        overrun.assert_clean()
    with pytest.raises(AssertionError, match="not checked"):
        warpglass.run(SAXPY, values | {"n": 8}, block=32, check=False).assert_clean()


@pytest.mark.parametrize(
    ("source", "options", "status"),
    [
        ("__global__ void k() { oops; }", {}, "compile-error"),
        (SAXPY, {}, "bad-argument"),
        (SAXPY, {"flags": ["--nonsense"]}, "bad-argument"),
        ("absent.cu", {}, "bad-file"),
    ],
)
def test_what_cannot_run_raises(source, options, status):
    with pytest.raises(warpglass.WarpglassError) as raised:
        warpglass.run(source, **options)
    assert raised.value.status == status


def test_a_value_that_does_not_fit_is_refused():
    with pytest.raises(warpglass.WarpglassError, match="1.5"):
        warpglass.run("__global__ void k(int *data) {}", {"data": numpy.array([1.5])})


def test_programs():
    result = warpglass.execute(PROGRAM, ["one", "two words"])
    result.assert_clean()
    assert result.stdout == "6 6\n"
    wrong = warpglass.execute(PROGRAM.replace(">>>(device)", ">>>(host)"))
    assert wrong.findings[0].kind == "wrong-memory"


def test_the_simulator_is_listed():
    assert [device.id for device in warpglass.devices() if device.simulated] == ["sim"]


def test_lessons_are_checked():
    assert warpglass.check_lesson("guards", solution_of("guards")).passed
    assert not warpglass.check_lesson("guards", solution_of("guards").replace("i < n", "i <= n")).passed


def test_a_lessons_launch_can_be_the_exercise():
    launch = {
        "grid": ["ceil(width / 16)", "ceil(height / 16)"],
        "block": [16, 16],
        "shared": "16 * 16 * sizeof(float)",
    }
    assert warpglass.check_lesson("host-program", solution_of("host-program"), **launch).passed
    assert not warpglass.check_lesson(
        "host-program", solution_of("host-program"), **launch | {"grid": 1}
    ).passed
