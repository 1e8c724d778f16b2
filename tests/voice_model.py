"""A tiny ONNX speaker model, fitted on the spot to the demo's three voices, since no real one can be relied on."""

import functools

import numpy as np

from tars.audio.recording import Recording
from tars.audio.samples import RATE
from tars.home import BUNDLED
from tars.speech.detection import VoiceDetector
from tars.speech.voiceprint_features import BINS, filterbanks

DEMO = BUNDLED / "assets" / "demo"


def utterances_in(sound):
    detector = VoiceDetector()
    return [*detector.feed(sound), *detector.finish()]


@functools.cache
def demo_lines():
    """Who says each line of the demo, and its utterance."""
    names = [line.partition(":")[0] for line in (DEMO / "meeting.txt").read_text("utf-8").splitlines()]
    sound = np.concatenate(list(Recording(DEMO / "meeting.opus").blocks()))
    return list(zip(names, utterances_in(sound), strict=True))


def write_voice_model(path, version=1):
    """How the filterbanks vary together, which shows a voice's pitch, mapped to one axis for each person."""
    weights = _fitted()
    nodes = [
        _node("Einsum", ["feats", "feats"], "products", _fields({1: "equation", 4: "nti,ntj->nij", 20: 3})),
        _node("Flatten", ["products"], "flat"),
        _node("LpNormalization", ["flat"], "unit"),
        _node("MatMul", ["unit", "weights"], "embs"),
    ]
    tensor = _fields({1: list(weights.shape), 2: 1, 8: "weights", 9: weights.astype("<f4").tobytes()})
    feats, embs = (_fields({1: name, 2: _fields({1: _fields({1: 1})})}) for name in ("feats", "embs"))
    graph = _fields({1: nodes, 2: "voices", 5: tensor, 11: feats, 12: embs})
    path.write_bytes(_fields({1: 8, 5: version, 7: graph, 8: _fields({2: 17})}))
    return path


@functools.cache
def _fitted():
    people = sorted({name for name, _ in demo_lines()})
    rows, targets = [], []
    for name, utterance in demo_lines():
        for start in range(0, len(utterance.samples) - RATE * 3 // 5, RATE // 5):
            features = filterbanks(utterance.samples[start : start + RATE], "hamming")
            products = np.cov(features.T).reshape(BINS * BINS)
            rows.append(products / np.linalg.norm(products))
            targets.append([name == person for person in people])
    rows = np.array(rows)
    return rows.T @ np.linalg.solve(rows @ rows.T + 1e-3 * np.eye(len(rows)), np.array(targets, float))


def _node(operator, inputs, output, *attributes):
    return _fields({1: inputs, 2: output, 4: operator, 5: list(attributes)})


def _fields(fields):
    """A protocol buffer, from values by their numbers in onnx.proto."""
    encoded = b""
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                encoded += _varint(number << 3) + _varint(value)
            else:
                content = value.encode() if isinstance(value, str) else value
                encoded += _varint(number << 3 | 2) + _varint(len(content)) + content
    return encoded


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
