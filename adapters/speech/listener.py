"""The process that listens: a recording on standard input, its words on standard output."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import av
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.vad import get_speech_timestamps
from numpy.typing import NDArray

from adapters.speech.whisper import Exit

RATE = 16_000
# Without this list, FFmpeg also takes playlists, and opens the files and addresses that they name.
FORMATS = "ogg,mp3,mov,aac,amr,wav,flac,matroska"
SOUNDS_LIKE = {"ur": "hi"}
"""Whisper often takes Hindi for Urdu, and then writes it in a script that the rules don't read."""


def decode(recording: bytes, longest_seconds: int) -> NDArray[np.float32]:
    """Stops at the limit, since a small file can hold hours."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    pieces, samples = [], 0
    with (
        suppress(av.FFmpegError, IndexError),  # a damaged end still leaves what came before it
        av.open(io.BytesIO(recording), "r", options={"format_whitelist": FORMATS}) as container,
    ):
        for frame in container.decode(container.streams.audio[0]):
            for piece in resampler.resample(frame):
                pieces.append(piece.to_ndarray()[0])
                samples += piece.samples
            if samples > longest_seconds * RATE:
                sys.exit(Exit.TOO_LONG)
    if not pieces:
        sys.exit(Exit.NOT_AUDIO)
    return np.concatenate(pieces, dtype=np.float32)


def load(name: str) -> WhisperModel:
    threads = max(1, (os.cpu_count() or 1) // 2)
    for already_here in (True, False):  # once downloaded, the hub is not asked again
        with suppress(OSError, RuntimeError, ValueError):
            return WhisperModel(
                name, "cpu", compute_type="int8", cpu_threads=threads, local_files_only=already_here
            )
    sys.exit(Exit.NO_MODEL)


def likeliest(languages: Sequence[str], model: WhisperModel, audio: NDArray[np.float32]) -> str:
    if not model.model.is_multilingual:
        return "en"
    chances = model.detect_language(audio)[2]
    return max(
        languages,
        key=lambda ours: sum(p for heard, p in chances if ours in (heard, SOUNDS_LIKE.get(heard))),
    )


def main(name: str, longest_seconds: str, *languages: str) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    audio = decode(sys.stdin.buffer.read(), int(longest_seconds))
    # Whisper makes words up for silence and noise, so only the stretches with a voice are given.
    voiced = [audio[each["start"] : each["end"]] for each in get_speech_timestamps(audio)]
    if not voiced:
        return
    audio, model = np.concatenate(voiced), load(name)
    segments, _ = model.transcribe(
        audio,
        language=likeliest(languages, model, audio),
        condition_on_previous_text=False,
        temperature=0,
    )
    sys.stdout.buffer.write(" ".join("".join(each.text for each in segments).split()).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
