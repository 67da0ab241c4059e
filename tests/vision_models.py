"""ONNX models for the tests: a real classifier, and a stand-in with a pose model's interface."""

import io

import av
import numpy as np
from filelock import FileLock
from onnx import TensorProto, helper, numpy_helper, save
from PIL import Image, ImageDraw

MARKERS = {5: (255, 0, 0), 7: (0, 255, 0), 9: (0, 0, 255), 11: (255, 255, 0)}
MARKERS |= {13: (255, 0, 255), 15: (0, 255, 255)}


class _Graph:
    def __init__(self):
        self.nodes, self.constants = [], []

    def __call__(self, operation, *inputs, **attributes):
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operation, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, value):
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def save(self, path, kind, shape):
        given = helper.make_tensor_value_info("image", kind, shape)
        answer = helper.make_tensor_value_info(self.nodes[-1].output[0], TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "model", [given], [answer], self.constants)
        save(
            helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8),
            path,
        )


def resnet(name="timm/resnet18.a1_in1k"):
    """The published weights, as a file for DOORSTEP_VISION_MODEL. The first call downloads them."""
    from huggingface_hub import cached_assets_path, hf_hub_download
    from safetensors.numpy import load_file

    path = cached_assets_path("doorstep-tests", "vision", name) / "model.onnx"
    with FileLock(f"{path}.lock"):
        if not path.exists():
            _resnet(load_file(hf_hub_download(name, "model.safetensors")), path)
    return path


def _resnet(weights, path):
    node = _Graph()

    def layer(x, convolution, norm, stride=1):
        kernel = weights[f"{convolution}.weight"]
        x = node("Conv", x, kernel, strides=[stride] * 2, pads=[kernel.shape[-1] // 2] * 4)
        parts = ("weight", "bias", "running_mean", "running_var")
        return node("BatchNormalization", x, *(weights[f"{norm}.{part}"] for part in parts))

    x = node("Relu", layer("image", "conv1", "bn1", 2))
    x = node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (f"layer{stage}.{n}" for stage in "1234" for n in "01"):
        shrinks = f"{block}.downsample.0.weight" in weights
        y = node("Relu", layer(x, f"{block}.conv1", f"{block}.bn1", 1 + shrinks))
        if shrinks:
            x = layer(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = node("Relu", node("Add", x, layer(y, f"{block}.conv2", f"{block}.bn2")))
    x = node("Flatten", node("GlobalAveragePool", x))
    node("Gemm", x, weights["fc.weight"], weights["fc.bias"], transB=1)
    node.save(path, TensorProto.FLOAT, [1, 3, 224, 224])


def marker_finder(path, side=192):
    """Takes and gives what MoveNet does, but finds the coloured dots of `clip_of`, not a person."""
    node = _Graph()
    colours = np.float32([MARKERS.get(at - 1 + at % 2, (999,) * 3) for at in range(17)])
    pixels = node("Reshape", node("Cast", "image", to=TensorProto.FLOAT), np.int64([1, -1, 3]))
    apart = node("ReduceL1", node("Sub", pixels, colours[:, None]), axes=[2], keepdims=0)
    near = node("Relu", node("Sub", np.float32([150]), apart))
    places = np.float32([(*divmod(at, side), side) for at in range(side * side)]) / side
    total = node("Add", node("ReduceL1", near, axes=[1]), np.float32([1e-3]))
    node("Reshape", node("Div", node("MatMul", near, places), total), np.int64([1, 1, 17, 3]))
    node.save(path, TensorProto.INT32, [1, side, side, 3])
    return path


def clip_of(poses, a_second=10, turned=0):
    """A real MP4. `turned` stores it on its side with a note to turn it back, as phones do."""
    with av.open(buffer := io.BytesIO(), "w", "mp4") as file:
        stream = file.add_stream("libx264", a_second, {"crf": "10", "preset": "ultrafast"})
        stream.width = stream.height = 192
        if turned:
            stream.set_display_rotation(turned)
        for pose in poses:
            draw = ImageDraw.Draw(picture := Image.new("RGB", (192, 192)))
            for joint, colour in MARKERS.items():
                draw.circle((pose[joint][0] * 192, pose[joint][1] * 192), 4, colour)
            file.mux(stream.encode(av.VideoFrame.from_image(picture.rotate(-turned))))
        file.mux(stream.encode())
    return buffer.getvalue()
