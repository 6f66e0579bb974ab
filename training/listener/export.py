"""Writes the student as the files that are compiled into wolfmoot."""

from __future__ import annotations

import json
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from .head import Batch
from .student import Student


class Shipped(nn.Module):
    """The student for one speech, with its word vectors as one table of bytes."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        vectors = student.word_vectors(torch.arange(len(student.vocabulary))).detach()
        self.student = student
        self.scales = vectors.abs().amax(1, keepdim=True) / 127
        self.vectors = (vectors / self.scales).round().to(torch.int8)

    def forward(self, ids: Tensor, places: Tensor, players: Tensor) -> tuple[Tensor, ...]:
        vectors = self.vectors[ids].float() * self.scales[ids]
        batch = Batch(ids[None], places[None], players[None])
        return tuple(it[0].sigmoid() for it in self.student.read(vectors[None], batch))


@torch.no_grad()
def export(student: Student, samples: list[str], folder: Path) -> None:
    """Also writes what it makes of `samples`, which a test in Rust must reproduce."""
    for weights in student.parameters():
        weights.copy_(weights.half())
    shipped, path = Shipped(student).eval(), folder / "listener.onnx"
    inputs = [tuple(map(torch.tensor, student.tokens(text))) for text in samples]
    sizes = {"ids": {0: "tokens"}, "places": {0: "mentions"}, "players": {0: "mentions"}}
    outputs = ["claims", "mentions", "pairs"]
    torch.onnx.export(
        shipped,
        inputs[0],
        path,
        input_names=list(sizes),
        output_names=outputs,
        dynamic_axes=sizes,
        opset_version=17,
        dynamo=False,
    )
    onnx.save(halved(onnx.load(path)), path)
    (folder / "vocabulary.txt").write_text("\n".join(student.vocabulary) + "\n", encoding="utf-8")
    with (folder / "samples.jsonl").open("w", encoding="utf-8") as file:
        for text, tokens in zip(samples, inputs, strict=True):
            sums = [round(float(it.sum()), 4) for it in shipped(*tokens)]
            row = {"text": text, "ids": tokens[0].tolist(), "sums": sums}
            print(json.dumps(row, ensure_ascii=False), file=file)


def halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores the larger weights in 16 bits. They are widened once, when the model is loaded."""
    for stored in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(stored), stored.name
        if stored.data_type == onnx.TensorProto.FLOAT and values.ndim > 1:
            stored.CopyFrom(onnx.numpy_helper.from_array(values.astype("float16"), f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    return model
