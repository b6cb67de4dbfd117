"""A small synthesiser: sources, filters and envelopes over lists of samples, and a WAV writer."""

import io
import math
import struct
import wave
from collections.abc import Callable
from random import Random

RATE = 22050

Signal = list[float]


def noise(seconds: float, seed: int) -> Signal:
    chance = Random(seed)
    return [chance.uniform(-1, 1) for _ in range(round(seconds * RATE))]


def tone(seconds: float, start_hertz: float, end_hertz: float, harmonics: int = 1) -> Signal:
    """Glides between two pitches. More harmonics take it from a sine towards a sawtooth."""
    count, phase, samples = round(seconds * RATE), 0.0, []
    for index in range(count):
        samples.append(sum(math.sin(phase * order) / order for order in range(1, harmonics + 1)))
        phase += math.tau * start_hertz * (end_hertz / start_hertz) ** (index / count) / RATE
    return samples


def _resonate(signal: Signal, start_hertz: float, end_hertz: float,
              sharpness: float) -> list[tuple[float, float]]:
    """The low and band outputs of a trapezoidal state-variable filter with a gliding cutoff."""
    band_state = low_state = 0.0
    outputs = []
    for index, sample in enumerate(signal):
        hertz = start_hertz * (end_hertz / start_hertz) ** (index / len(signal))
        gain = math.tan(math.pi * hertz / RATE)
        band = (band_state + gain * (sample - low_state)) / (1 + gain * (gain + 1 / sharpness))
        low = low_state + gain * band
        band_state, low_state = 2 * band - band_state, 2 * low - low_state
        outputs.append((low, band / sharpness))
    return outputs


def low_pass(signal: Signal, start_hertz: float, end_hertz: float) -> Signal:
    return [low for low, _ in _resonate(signal, start_hertz, end_hertz, 0.7)]


def band_pass(signal: Signal, start_hertz: float, end_hertz: float, sharpness: float) -> Signal:
    return [band for _, band in _resonate(signal, start_hertz, end_hertz, sharpness)]


def struck(signal: Signal, decay: float, attack: float = 0.0005) -> Signal:
    """Rises over `attack` seconds, falls by 1/e every `decay`, and fades out at its end."""
    return [sample * min(index / RATE / attack, 1, 5 * (1 - (index + 1) / len(signal)))
            * math.exp(-index / RATE / decay) for index, sample in enumerate(signal)]


def mix(*layers: tuple[float, float, Signal]) -> Signal:
    """Sums (start in seconds, gain, signal) layers."""
    total: Signal = []
    for start, gain, signal in layers:
        offset = round(start * RATE)
        total += [0.0] * (offset + len(signal) - len(total))
        for index, sample in enumerate(signal, offset):
            total[index] += gain * sample
    return total


def overdriven(signal: Signal, drive: float) -> Signal:
    return [math.tanh(sample * drive) for sample in signal]


def wav(sound: Callable[[], Signal], peak: float) -> bytes:
    """Mono 16-bit PCM, scaled so that the loudest sample is `peak` of full scale."""
    signal = sound()
    scale = 32767 * peak / max(abs(sample) for sample in signal)
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(2)
        writer.setframerate(RATE)
        writer.writeframes(struct.pack(f"={len(signal)}h", *(round(s * scale) for s in signal)))
    return file.getvalue()
