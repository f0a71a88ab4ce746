"""Where training runs, and in what precision."""

import numpy as np
import torch
from torch import Tensor, nn


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_of(module: nn.Module) -> torch.device:
    return next(module.parameters()).device


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    on_gpu = device.type == "cuda"
    native = (
        torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def send(array: np.ndarray | Tensor, device: torch.device) -> Tensor:
    """Copy an array over without waiting for the GPU's queue."""
    tensor = array if isinstance(array, Tensor) else torch.from_numpy(np.ascontiguousarray(array))
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def compile_layers(network: nn.Module) -> None:
    """On a GPU, fuse each layer's small steps. Like layers share one compilation."""
    if device_of(network).type == "cuda":
        torch._dynamo.config.recompile_limit = 32
        for layers in network.modules():
            if isinstance(layers, nn.ModuleList):
                for layer in layers:
                    # Not `layer.compile`, which would not notice a hook added later.
                    layer.forward = torch.compile(layer.forward, dynamic=False)
