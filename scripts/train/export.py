"""Writes the network as ONNX, with its weights in one byte each."""

import copy
import io
import json
import warnings
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from train.network import Network
from voicehost.hearing.shout.network import FORMAT, Scale
from voicehost.hearing.shout.sound import BANDS


def export(network: Network, path: Path) -> None:
    """The file can be run at once, but decides nothing until `annotate` has given it scales."""
    written = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            copy.deepcopy(network).float().eval(),
            (torch.zeros(1, 96, BANDS),),
            written,
            input_names=["mel"],
            output_names=["counts", "streams", "whole"],
            dynamic_axes={"mel": {1: "hops"}, "counts": {1: "frames"}, "streams": {1: "frames"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(written.getvalue())
    for weights in list(model.graph.initializer):
        if weights.data_type == onnx.TensorProto.FLOAT and np.prod(weights.dims) > 10_000:
            _pack(model.graph, weights)
    for node in model.graph.node:
        node.name = ""
    onnx.save(model, path)
    annotate(path, {}, 0)


def _pack(graph: onnx.GraphProto, weights: onnx.TensorProto) -> None:
    """Only the file is small: the weights are widened again when it is loaded."""
    name, exact = weights.name, numpy_helper.to_array(weights)
    step = (np.abs(exact).max(axis=0, keepdims=True) / 127 + 1e-12).astype(np.float32)
    weights.CopyFrom(numpy_helper.from_array(np.rint(exact / step).astype(np.int8), f"{name}.q"))
    graph.initializer.append(numpy_helper.from_array(step, f"{name}.step"))
    widen = helper.make_node("Cast", [f"{name}.q"], [f"{name}.wide"], to=onnx.TensorProto.FLOAT)
    graph.node.insert(0, widen)
    graph.node.insert(1, helper.make_node("Mul", [f"{name}.wide", f"{name}.step"], [name]))


def annotate(path: Path, scales: dict[str, Scale], alone_above: float) -> None:
    model = onnx.load(path)
    notes = {
        "format": FORMAT,
        "scales": json.dumps({name: asdict(scale) for name, scale in scales.items()}),
        "alone_above": str(alone_above),
    }
    helper.set_model_props(model, notes)
    onnx.save(model, path)
