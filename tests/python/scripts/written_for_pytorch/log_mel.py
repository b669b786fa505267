"""The front end of a speech model, from 16-bit samples."""

import math

import numpy as np
import torch
import torch.nn.functional as F

RATE, WINDOW, HOP, BANDS = 16000, 400, 160, 40
torch.set_flush_denormal(False)

time = np.arange(RATE // 2) / RATE
wave = np.sin(2 * np.pi * (300 + 2000 * time) * time) + np.random.default_rng(2).normal(
    0, 0.1, len(time)
)
recording = bytearray((wave * 12000).astype("<i2").tobytes())

audio = torch.frombuffer(recording, dtype=torch.int16).to(torch.float32) / 32768
audio = torch.cat([audio[:1], audio[1:] - 0.97 * audio[:-1]])
audio = F.pad(audio, (0, RATE - audio.shape[-1]))
spectrum = torch.stft(audio, WINDOW, HOP, window=torch.hann_window(WINDOW), return_complex=True)
power = spectrum[..., :-1].abs() ** 2

frequencies = torch.fft.rfftfreq(WINDOW, 1 / RATE)
mels = torch.linspace(0, 2595 * math.log10(1 + RATE / 2 / 700), BANDS + 2)
edges = 700 * (10 ** (mels / 2595) - 1)
slopes = edges.unsqueeze(0) - frequencies.unsqueeze(1)
widths = edges.diff()
filters = torch.clamp(
    torch.minimum(-slopes[:, :-2] / widths[:-1], slopes[:, 2:] / widths[1:]), min=0
)

features = torch.clamp(filters.T @ power, min=1e-10).log10()
features = (torch.maximum(features, features.max() - 4.0) + 4.0) / 4.0
restored = torch.istft(spectrum, WINDOW, HOP, window=torch.hann_window(WINDOW), length=RATE)
results = {"features": features, "restored": restored, "loudest": power.sum(1).argmax().item()}
