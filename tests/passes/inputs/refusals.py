# RUN: %python %s
"""What --input-shape and --input-value refuse, and how they say it."""

import subprocess
import unittest

MODULE = """
func.func @f(%x: tensor<?x4xf32> {mlird.name = "x"}, %byte: tensor<2xi8> {mlird.unsigned},
             %half: f16, %flag: i1, %small: i8, %buffer: memref<2xf32>, %pair: tensor<complex<f32>>,
             %tiny: f4E2M1FN, %signed: tensor<si8>) { return }
func.func @g(%x: tensor<6x4xf32> {mlird.name = "x"}) { return }
func.func private @hidden(%y: f32 {mlird.name = "y"}) { return }
"""
SHAPE, VALUE = "--input-shape=", "--input-value="
MISTAKES = [
    ([SHAPE + "y=1"], "no such input; 'f' takes 'x', 'arg1', 'arg2',"),
    ([VALUE + "h:x=1"], "'arg8'; 'g' takes 'x'\n"),
    ([SHAPE + "x=4"], "input 'x' of 'f': it is ?x4, of rank 2, but 4 has rank 1"),
    ([SHAPE + "x=6x5"], "it is ?x4, so size 1 must be 4 and not 5"),
    ([SHAPE + "x=2x4"], "input 'x' of 'g': it is 6x4, so size 0 must be 6 and not 2"),
    ([SHAPE + "x=2x4"], "write ENTRY:x"),
    ([SHAPE + "x=6,4"], "'6,4' is no shape"),
    ([SHAPE + "x=-1x4"], "'-1x4' is no shape"),
    ([SHAPE + "x=6x"], "'6x' is no shape"),
    ([SHAPE + f"x={2**63}x4"], "too many elements"),
    ([SHAPE + "x=6x4", SHAPE + "f:x=6x4"], "shape of input 'x' of 'f': it is given twice"),
    ([SHAPE + "arg2=1"], "neither a tensor nor a ranked memref"),
    ([VALUE + "arg1=1", VALUE + "arg1=1"], "value of input 'arg1' of 'f': it is given twice"),
    ([VALUE + "x=1"], "its shape is ?x4; fix that too, with --input-shape"),
    ([VALUE + "arg1=1,2,3"], "it has 2 elements, but 3 values are given"),
    ([VALUE + "arg1=256"], "integers from 0 to 255, and not '256'"),
    ([VALUE + "arg1=-1"], "integers from 0 to 255, and not '-1'"),
    ([VALUE + "arg1=1,"], "and not ''"),
    ([VALUE + "arg4=128"], "integers from -128 to 127"),
    ([VALUE + "arg4=1.5"], "and not '1.5'"),
    ([VALUE + f"arg4={2**64 + 1}"], "integers from -128 to 127"),
    ([VALUE + "arg2=65520"], "65520 is out of the range of float16"),
    ([VALUE + "arg2=1e99999"], "out of the range of float16"),
    ([VALUE + "arg2=one"], "it takes numbers, and not 'one'"),
    ([VALUE + "arg2="], "it takes numbers, and not ''"),
    ([VALUE + "arg3=2"], "it takes true or false"),
    ([VALUE + "arg5=0"], "neither a tensor nor a scalar"),
    ([VALUE + "arg6=0"], "its elements are complex64"),
    ([VALUE + "arg7=7"], "out of the range of f4E2M1FN"),
    ([VALUE + "arg7=nan"], "out of the range of f4E2M1FN"),
    ([VALUE + "arg8=1"], "have no constant of 'si8'"),
]


def refuse(text, *flags):
    done = subprocess.run(
        ["mlird", "compile", "-", *flags], input=text, capture_output=True, text=True
    )
    return done.returncode, done.stderr


class RefusalTest(unittest.TestCase):
    def test_mistakes(self):
        for flags, message in MISTAKES:
            with self.subTest(flags):
                status, errors = refuse(MODULE, *flags)
                self.assertIn(message, errors)
                self.assertEqual(status, 1)

    def test_the_client_checks_the_form(self):
        for flag, message in [("x", "expected NAME=SHAPE"), (b"\xff=1", "not UTF-8")]:
            status, errors = refuse(MODULE, "--input-shape", flag)
            self.assertIn(message, errors)
            self.assertEqual(status, 2)

    def test_variables_and_initializers_are_no_inputs(self):
        _, errors = refuse("""
            "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>} : () -> ()
            "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
            func.func @init(%a: tensor<f32>)
                attributes {tf_saved_model.exported_names = ["init"]} { return }
            func.func @f(%v: tensor<!tf_type.resource> {tf_saved_model.bound_input = @v},
                         %x: tensor<f32>)
                attributes {tf_saved_model.exported_names = ["serve"]} { return }
            """, VALUE + "v=1")
        self.assertIn("no such input; 'serve' takes 'arg0'\n", errors)


unittest.main()
