"""Learns calls for help from the project's own examples and a pretrained model's word meanings."""

from msgspec import msgpack

from benchmarks.train_reader.alarms.examples import rows
from benchmarks.train_reader.alarms.meanings import meanings
from benchmarks.train_reader.alarms.training import trained
from intents.distress.model import FILE


def train() -> None:
    FILE.write_bytes(msgpack.encode(trained(rows(), meanings())))
    print(f"Weights written to {FILE}")
