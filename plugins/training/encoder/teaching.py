"""The training loop, which goes on from its checkpoint after an interruption."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from training.encoder.lessons import Lesson, batches, inputs, loss

log = logging.getLogger(__name__)

_WARM_UP = 0.03
_CHECKPOINT_EVERY = 200
# Without these instructions, bfloat16 is many times slower than float32.
_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)


def teach(
    network: Any,
    rates: Sequence[tuple[Any, float]],
    passes: Sequence[Callable[[], Sequence[Lesson]]],
    checkpoint: Path,
    batch_size: int = 32,
) -> None:
    """Train the modules in `rates`, each at its learning rate, which falls to zero at the end."""
    network.requires_grad_(False)
    groups = [{"params": [*part.requires_grad_().parameters()], "peak": lr} for part, lr in rates]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    done = (0, 0)
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights, strict=False)
        optimiser.load_state_dict(moments)
    for number in range(done[0], len(passes)):
        steps, recent = batches(passes[number](), batch_size, seed=number), []
        for step in range(done[1] if number == done[0] else 0, len(steps)):
            progress = (number + (step + 0.5) / len(steps)) / len(passes)
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(progress / _WARM_UP, 1 - progress)
            recent.append(_step(network, optimiser, steps[step]))
            last = step + 1 == len(steps)
            if last or len(recent) == _CHECKPOINT_EVERY:
                log.info(f"pass {number}, {step + 1}/{len(steps)}: {sum(recent) / len(recent):.3f}")
                reached, draft = (number + 1, 0) if last else (number, step + 1), f"{checkpoint}~"
                learned = {name: it for name, it in network.named_parameters() if it.requires_grad}
                torch.save((reached, learned, optimiser.state_dict()), draft)
                Path(draft).replace(checkpoint)
                recent.clear()


def _step(network: Any, optimiser: Any, batch: Sequence[Lesson]) -> float:
    with torch.autocast("cpu", torch.bfloat16, enabled=_BFLOAT16):
        sentences, tokens = network(*inputs(batch))
    value = loss(sentences.float(), tokens.float(), batch)
    optimiser.zero_grad()
    value.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
    optimiser.step()
    return float(value.detach())
