"""A BERT-family encoder as an ONNX graph, written straight from its weights, so that PyTorch is never needed.

The graph reads one text at a time. That leaves no padding to compute, and no way for one text to move another's result.
"""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]
Head = Literal["first", "mean", "score"]
"""What comes out: the first token's state or the mean of all states, at length one, or a classifier's logit."""

_RUNTIME = "com.microsoft"
# Seven bits, not eight: processors without VNNI add two products in 16 bits, which full-range weights overflow.
_LARGEST_WEIGHT = 63


def encoder_graph(weights: Weights, config: Mapping[str, Any], head: Head) -> bytes:
    """Takes `embedded`, each token's summed word, position and segment rows. A missing weight is a `KeyError`."""
    graph = _Graph(weights, config)
    states = graph.normalise("embedded", "embeddings.LayerNorm")
    layers = config["num_hidden_layers"]
    for layer in range(layers):
        # Where only the first token is read, the last layer need not work out the others.
        wanted = graph.first_token(states) if head != "mean" and layer == layers - 1 else states
        states = graph.layer(wanted, states, f"encoder.layer.{layer}")
    if head == "mean":
        states = graph.node("ReduceMean", states, graph.constant(np.array([1])))
    return graph.finish(graph.classify(states) if head == "score" else graph.node("LpNormalization", states))


class _Graph:
    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def layer(self, wanted: str, states: str, name: str) -> str:
        attended = self.node(
            "MultiHeadAttention",
            self._linear(wanted, f"{name}.attention.self.query"),
            self._linear(states, f"{name}.attention.self.key"),
            self._linear(states, f"{name}.attention.self.value"),
            num_heads=self._config["num_attention_heads"],
            domain=_RUNTIME,
        )
        mixed = self._residual(attended, wanted, f"{name}.attention.output")
        wide = self.node("Gelu", self._linear(mixed, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._residual(wide, mixed, f"{name}.output")

    def classify(self, state: str) -> str:
        roberta = "classifier.out_proj.weight" in self._weights
        pooler, output = ("classifier.dense", "classifier.out_proj") if roberta else ("pooler.dense", "classifier")
        return self._exact_linear(self.node("Tanh", self._exact_linear(state, pooler)), output)

    def first_token(self, states: str) -> str:
        return self.node("Gather", states, self.constant(np.array([0])), axis=1)

    def normalise(self, states: str, name: str) -> str:
        gain, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self.node("LayerNormalization", states, gain, bias, epsilon=self._config["layer_norm_eps"])

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def finish(self, output: str) -> bytes:
        takes = helper.make_tensor_value_info("embedded", TensorProto.FLOAT, [1, "tokens", self._config["hidden_size"]])
        gives = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", [takes], [gives], self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
        return bytes(helper.make_model(graph, ir_version=9, opset_imports=versions).SerializeToString())

    def _residual(self, states: str, skipped: str, name: str) -> str:
        return self.normalise(self.node("Add", self._linear(states, f"{name}.dense"), skipped), f"{name}.LayerNorm")

    def _linear(self, states: str, name: str) -> str:
        """In 8-bit integers, with a scale for each output and one for the text's states."""
        matrix = self._weights[f"{name}.weight"].T
        scales = np.maximum(np.abs(matrix).max(axis=0), np.float32(1e-12)) / _LARGEST_WEIGHT
        steps = self.constant(np.rint(matrix / scales).astype(np.int8))
        bias = self._weight(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", states, steps, self.constant(scales), "", bias, domain=_RUNTIME)

    def _exact_linear(self, states: str, name: str) -> str:
        product = self.node("MatMul", states, self.constant(self._weights[f"{name}.weight"].T))
        return self.node("Add", product, self._weight(f"{name}.bias"))

    def _weight(self, name: str) -> str:
        return self.constant(self._weights[name])
