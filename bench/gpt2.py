"""A scored verse through the gateway, against GPT-2 small writing as much text in transformers."""

import os
import statistics

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from bench.harness.bench import Bench
from bench.harness.meters import clock, isolated, peak_mb
from bench.harness.record import Measurement, comparison, timing
from bench.rig import expect

_MODEL = "openai-community/gpt2"
_TOKENS = 180  # about 16 lines


def measure(prompt: str) -> Measurement:
    """Loaded and warm, in float32, with its cache of keys and values, on every core, and with no scoring."""
    torch.set_num_threads(os.cpu_count() or 1)
    tokenizer, model = AutoTokenizer.from_pretrained(_MODEL), AutoModelForCausalLM.from_pretrained(_MODEL)
    inputs = tokenizer(prompt, return_tensors="pt")
    how = {"min_new_tokens": _TOKENS, "max_new_tokens": _TOKENS, "pad_token_id": tokenizer.eos_token_id}

    @torch.inference_mode()
    def write() -> None:
        tokens = model.generate(**inputs, **how, do_sample=True, use_cache=True)
        expect(tokens.shape[1] - inputs["input_ids"].shape[1] == _TOKENS, f"GPT-2 wrote {_TOKENS} tokens")

    seconds = clock(write, 3)
    return timing(
        f"GPT-2 small, {_TOKENS} tokens", seconds, peak_mb=peak_mb(), note=f"{torch.get_num_threads()} threads"
    )


def run(bench: Bench) -> None:
    bench.serving()
    ours = statistics.median(clock(lambda: bench.ask("/v1/verses"), 40))
    bench.add(theirs := isolated(measure, bench.lyrics.unseen(1)[0]))
    name = "A 16-line verse, against GPT-2"
    bench.add(comparison(name, ours, "GPT-2 small in transformers", theirs.value or 0, at_least=50))
