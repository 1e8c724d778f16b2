"""The speaker model: a stretch of speech to a vector that says what the voice is like."""

import hashlib
import os
from pathlib import Path

import numpy as np

from tars.audio.samples import RATE, Samples, silence
from tars.errors import ModelError
from tars.models.catalog import speaker_model
from tars.models.lazy import Lazy
from tars.models.store import ModelStore, onnx_in
from tars.report import Reporter
from tars.speech.voiceprint_features import Taper, filterbanks
from tars.text import one_line


class VoiceModel:
    """Any ONNX model that takes `[batch, frames, 80]` filterbanks, as those of WeSpeaker and 3D-Speaker do."""

    def __init__(self, path: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime  # type: ignore[import-untyped]

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for each length of input
        options.log_severity_level = 4  # it writes straight to the screen
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
            self._input = self._session.get_inputs()[0].name
            maker = self._session.get_modelmeta().custom_metadata_map.get("framework")
            self._taper: Taper = "povey" if maker == "3d-speaker" else "hamming"
            self.embed(silence(RATE))
        except Exception as error:  # the native loader raises all sorts
            raise ModelError(
                f"{path} is not a speaker model that takes 80 filterbanks ({one_line(str(error))[:120]}): "
                "check speech.speaker_model."
            ) from error
        with path.open("rb") as file:
            self.identity = hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def embed(self, samples: Samples) -> Samples:
        """Of length 1."""
        features = filterbanks(samples, self._taper)
        features -= features.mean(axis=0)
        vector: Samples = np.nan_to_num(self._session.run(None, {self._input: features[None]})[-1].ravel())
        return vector / max(float(np.linalg.norm(vector)), 1e-9)


def lazy_voice_model(name: str, store: ModelStore, reporter: Reporter) -> Lazy[VoiceModel]:
    """Only a model that the user chose is worth a warning when it cannot be had."""

    def load() -> VoiceModel:
        model = speaker_model(name)
        if not (path := model and onnx_in(store.fetch(model))):
            raise ModelError('There is no speaker model: set speech.speaker_model to "auto".')
        return VoiceModel(path)

    return Lazy(load, reporter, without="" if name in ("", "auto") else "Until then, voices are not told apart.")
