"""Names that the real frameworks have and Sotto lacks, has elsewhere, or rightly lacks.

The stand-ins here are for distributed training, static graphs and the like, which Sotto is not
about to gain.
"""

import abc
import copy
import importlib
import inspect
import unittest
from typing import List, Optional, Union  # noqa: UP035

import _sotto
import numpy as np
import paddle
import sotto
from paddle import nn
from paddle.jit.sot import symbolic_translate


class Case(unittest.TestCase):
    def assert_lacks(self, name, action):
        try:  # `assertRaises` lets what is unsupported pass through
            action()
        except NotImplementedError as error:
            self.assertTrue(_sotto.is_unsupported(error))
            self.assertEqual(str(error), f"{name} is not supported")
        else:
            self.fail(f"{name} was not missed")

    def assert_ordinary(self, kind, text, action):
        with self.assertRaises(kind) as caught:
            action()
        self.assertFalse(_sotto.is_unsupported(caught.exception))
        self.assertIn(text, str(caught.exception))


class Naming(Case):
    def test_a_function_may_be_named_but_not_called(self):
        from paddle.onnx import export

        self.assertIs(export, paddle.onnx.export)
        self.assertEqual((export.__name__, export.__module__), ("export", "paddle.onnx"))
        self.assertTrue(inspect.isfunction(export))
        self.assertIn(export, {export: 1})
        self.assert_lacks("paddle.onnx.export", lambda: export(None, "path"))

    def test_a_class_may_be_derived_from_but_has_no_instances(self):
        from paddle.quantization import BaseQuanter

        class Mine(BaseQuanter, abc.ABC):
            def __init__(self):
                pass

        self.assertTrue(issubclass(Mine, BaseQuanter) and issubclass(Mine, nn.Layer))
        self.assertFalse(isinstance(nn.ReLU(), BaseQuanter) or isinstance(1, Mine))
        self.assert_lacks("paddle.quantization.BaseQuanter", Mine)
        self.assert_lacks("paddle.quantization.BaseQuanter.scales", lambda: Mine.scales(None))
        self.assertFalse(hasattr(BaseQuanter, "scalse"))

    def test_an_exception_may_be_handled(self):
        with self.assertRaises(KeyError):
            try:
                raise KeyError
            except paddle.base.core.EnforceNotMet:
                pass

    def test_isinstance_knows_the_real_ancestors(self):
        conv = importlib.import_module("paddle.nn.layer.conv")
        self.assertIsInstance(nn.Conv2D(1, 1, 1), conv._ConvNd)
        self.assertNotIsInstance(nn.Linear(1, 1), conv._ConvNd)
        self.assertIsInstance(paddle.ones([1]), paddle.base.framework.Variable)
        self.assertNotIsInstance(paddle.ones([1]), paddle.pir.Value)

    def test_annotations(self):
        from paddle._typing import DTypeLike, ShapeLike

        for each in (paddle.static.Program, DTypeLike):
            hints = [each | None, None | each, Optional[each], List[each], list[each]]  # noqa: UP006, UP045
            hints.append(Union[each, ShapeLike, int])  # noqa: UP007
            self.assertEqual(len(hints[-1].__args__), 3)
            self.assertEqual(len(hints[2].__args__), 2)

    def test_a_constant_passes_for_no_value(self):
        from paddle.base.framework import GRAD_VAR_SUFFIX as it

        self.assertIsInstance(it, str)
        self.assertIs(copy.deepcopy([it])[0], it)
        for use in (
            *(bool, str, repr, len, list, hash, int, float),
            *(lambda v: f"{v}", lambda v: "x" + v, lambda v: v * 2, lambda v: v | 1),
            *(lambda v: v == "@GRAD", lambda v: 1 < v, lambda v: v[0], lambda v: "G" in v),
            *(lambda v: v.lower, lambda v: paddle.ones([1]) + v, paddle.to_tensor),
        ):
            self.assert_lacks("paddle.base.framework.GRAD_VAR_SUFFIX", lambda use=use: use(it))

    def test_a_dtype_is_a_key_but_makes_no_tensor(self):
        self.assertNotIn(paddle.float32, {paddle.pstring: 1})
        self.assert_lacks("paddle.pstring", lambda: paddle.zeros([1], paddle.pstring))
        self.assert_lacks("numpy.datetime64", lambda: np.zeros(1, np.datetime64))

    def test_a_star_imports_what_the_real_one_does(self):
        found = {}
        exec("from paddle.optimizer import *; from paddle.onnx import *", found)
        self.assertIs(found["Adam"], paddle.optimizer.Adam)
        self.assertLessEqual({"LBFGS", "export"}, set(found))
        self.assertNotIn("lr", found)
        self.assertIn("LBFGS", paddle.optimizer.__all__)

    def test_a_function_is_not_displaced_by_the_module_of_its_name(self):
        from paddle.onnx.export import export

        self.assertIs(paddle.onnx.export, export)


class Members(Case):
    def test_a_method_may_be_named(self):
        x = paddle.ones([1])
        self.assertTrue(hasattr(x, "to_sparse_csr") and hasattr(paddle.Tensor, "_md5sum"))
        self.assert_lacks("paddle.Tensor.to_sparse_csr", lambda: x.to_sparse_csr())
        self.assert_lacks("numpy.ndarray.setfield", lambda: np.ones(1).setfield(0, 0))

    def test_data_exists_but_cannot_be_read(self):
        for owner, title in (
            (paddle.ones([1]), "paddle.Tensor.process_mesh"),
            (nn.ReLU(), "paddle.nn.Layer._op_recorder"),
            (nn.Conv2D(1, 1, 1), "paddle.nn.layer.conv._ConvNd._device"),
            (paddle.optimizer.SGD(parameters=nn.Linear(1, 1).parameters()), "_opti_name_list"),
        ):
            name = title.rpartition(".")[2]
            title = title if "." in title else f"paddle.optimizer.Optimizer.{name}"
            self.assertTrue(hasattr(owner, name))
            self.assert_lacks(title, lambda owner=owner, name=name: getattr(owner, name, None))

    def test_a_real_member_comes_before_getattr_and_through_super(self):
        class Mine(nn.Layer):
            def __getattr__(self, name):
                return 1

            def create_variable(self):
                return super().create_variable()

        self.assertEqual(Mine().other, 1)
        self.assert_lacks("paddle.nn.Layer._op_recorder", lambda: Mine()._op_recorder)
        self.assert_lacks("paddle.nn.Layer.create_variable", lambda: Mine().create_variable())

    def test_a_deleted_parameter_is_gone(self):
        layer = nn.Linear(1, 1)
        del layer.weight
        self.assertFalse(hasattr(layer, "weight"))


class Mistakes(Case):
    def test_a_name_that_the_framework_lacks_too(self):
        def run(source):
            return lambda: exec(source, {"paddle": paddle, "np": np, "x": paddle.ones([1])})

        for kind, source, meant in (
            (AttributeError, "paddle.onse", "ones"),
            (AttributeError, "paddle.onnx.exprot", "export"),
            (AttributeError, "np.zeors", "zeros"),
            (AttributeError, "x.reshpae", "reshape"),
            (AttributeError, "np.ones(1).shpae", "shape"),
            (AttributeError, "paddle.nn.ReLU().paramters()", "parameters"),
            (ImportError, "from paddle.nn import Linaer", "Linear"),
            (ModuleNotFoundError, "import paddle.nn.functionl", "functional"),
            (TypeError, "paddle.concat([x], axes=0)", "axis"),
            (TypeError, "paddle.nn.Conv2D(1, 1, 1, strides=1)", "stride"),
        ):
            self.assert_ordinary(kind, f"Did you mean: '{meant}'?", run(source))
        self.assert_ordinary(ModuleNotFoundError, "'paddle.fluid'", run("import paddle.fluid.io"))
        self.assert_ordinary(TypeError, "'device'", run("paddle.tril(x, device='cpu')"))
        self.assertFalse(hasattr(paddle, "fluid") or hasattr(np, "float"))

    def test_a_keyword_that_only_sotto_lacks(self):
        self.assert_lacks("the `like` option of numpy.zeros", lambda: np.zeros(1, like=None))
        self.assert_lacks(
            "the `dump_backward_graph_path` option of paddle.Tensor.backward",
            lambda: paddle.ones([]).backward(dump_backward_graph_path="."),
        )


class Paths(Case):
    def test_a_real_path_leads_to_sottos_object(self):
        import paddle.nn.layer.activation as activation
        from paddle.base.core import CPUPlace
        from paddle.base.framework import EagerParamBase
        from paddle.nn.layer.layers import Layer
        from paddle.tensor.manipulation import concat

        self.assertIs(activation.ReLU, nn.ReLU)
        self.assertIs(activation.F, nn.functional)
        self.assertIs(Layer, nn.Layer)
        self.assertIs(concat, paddle.concat)
        self.assertIs(CPUPlace, paddle.CPUPlace)
        self.assertIs(paddle.tensor.math.sum, paddle.sum)
        self.assertIs(paddle.tensor.einsum, paddle.einsum)
        self.assertIs(paddle.nn.functional.common.pad, nn.functional.pad)
        self.assertIs(paddle.base.param_attr.ParamAttr, paddle.ParamAttr)
        self.assertIs(EagerParamBase, type(nn.Linear(1, 1).weight))
        self.assertEqual(repr(EagerParamBase), "<class 'paddle.base.framework.EagerParamBase'>")
        self.assertIs(paddle.base.data_feeder.check_type, paddle.common_ops_import.check_type)

    def test_a_module_as_a_whole_has_every_name(self):
        pooling = nn.layer.pooling
        self.assertIs(pooling.__dict__["MaxPool2D"], nn.MaxPool2D)
        self.assertIs(vars(nn.layer.norm)["LayerNorm"], nn.LayerNorm)
        self.assertIn("LBFGS", dir(paddle.optimizer))
        self.assertIn(("ReLU", nn.ReLU), inspect.getmembers(nn.layer.activation, inspect.isclass))


class Tracing(Case):
    def test_asking_is_no_break_and_no_miss(self):
        def ask(x, layer):
            from paddle.audio import functional
            from paddle.tensor.creation import ones

            answers = [hasattr(paddle, "hub"), hasattr(paddle, "hbu"), hasattr(x, "_local_shape")]
            answers += [hasattr(layer, "xpu"), hasattr(layer, "scale"), hasattr(np, "busday_count")]
            answers += [isinstance(x, paddle.inference.Config), hasattr(functional, "mel_to_hz")]
            return paddle.tensor.stat.mean(x + ones([2])), answers

        captured, arguments = symbolic_translate(ask), (paddle.ones([2]), nn.ReLU())
        with sotto.record() as events:
            first = captured(*arguments)
            sotto.assert_same(first, ask(*arguments))
            captured(*arguments)
        self.assertEqual(first[1], [True, False, True, True, False, True, False, True])
        self.assertEqual((events.breaks, events.fallbacks, events.translations), ([], [], 1))

    def test_a_name_that_the_program_supplies_later_is_seen(self):
        captured = symbolic_translate(lambda x: x + getattr(paddle, "bonus", 0))
        self.assertEqual(captured(paddle.ones([])).item(), 1)
        paddle.bonus = 2
        self.addCleanup(delattr, paddle, "bonus")
        self.assertEqual(captured(paddle.ones([])).item(), 3)

    def test_a_use_is_refused(self):
        captured = symbolic_translate(lambda x: paddle.hub.load(x + 1))
        self.assert_lacks("paddle.hub.load", lambda: captured(paddle.ones([1])))
