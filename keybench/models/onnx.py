"""An encoder in the ONNX format, which answers as a network of transformers does."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from keybench.errors import SetupError, require_extra
from keybench.models.settings import Hardware


class OnnxEncoder:
    def __init__(self, file: Path, config: Any, hardware: Hardware) -> None:
        require_extra("embedding", "onnxruntime", f"The ONNX model {file}")
        import onnxruntime

        if hardware.precision != "float32" or hardware.device not in (None, "cpu"):
            raise SetupError(
                f"{file} runs on the CPU, as it was exported. Leave out `device` and `precision`."
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = hardware.threads or torch.get_num_threads()
        try:
            self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors have no common class
            raise SetupError(f"{file} is damaged, or is no ONNX model ({type(error).__name__}).") from error
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.config = config
        if len(self._session.get_outputs()[0].shape) != 3:
            raise SetupError(f"{file} gives no vector for each token. Export it for feature extraction.")

    def __call__(self, input_ids: Tensor, attention_mask: Tensor) -> Any:
        given = {"input_ids": input_ids, "attention_mask": attention_mask, "token_type_ids": 0 * input_ids}
        outputs = self._session.run(None, {name: given[name].numpy() for name in self._inputs})
        return BaseModelOutput(last_hidden_state=torch.from_numpy(outputs[0]))
