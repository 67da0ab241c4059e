"""`serve` goes through failures at its most verbose, and then its log is searched."""

import json
import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import httpx

from tests.program import ROOT, doorstep, wait_for
from tests.stand_ins import telegram as bot_api
from tests.stand_ins import twilio as twilio_api

ASHA, PHONE = 7001234567, "+919876543210"

# Doorstep with a fault that quotes people's words in each way that Python has of printing them.
FAULTY_DOORSTEP = """
import logging, threading, warnings
import intents.reader
from doorstep.cli import main

def fail(text):
    raise ValueError(text)

def read(text, *more, read=intents.reader.read):
    if "dialysis" in text:
        warnings.warn(text)
        threading.Thread(target=fail, args=[text]).start()
        library = logging.getLogger("library")
        library.addHandler(logging.NullHandler())
        library.error("cannot read %s", text, extra={"trace": text})
        fail(text)
    return read(text, *more)

intents.reader.read = read
main()
"""


def test_the_log_follows_a_promise_and_gives_nothing_away(tmp_path):
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    (roster := tmp_path / "roster.csv").write_text(f"name,phone,channel\nAsha,{PHONE},telegram\n")
    doorstep("roster", "import", str(roster))
    code = json.loads(doorstep("invite", "Asha", "--json"))["code"]
    log, promise = tmp_path / "log", "I'll buy the insulin tomorrow at 11"

    with (
        bot_api.Telegram() as telegram,
        twilio_api.Twilio() as twilio,
        log.open("w") as errors,
        subprocess.Popen(
            [sys.executable, "-c", FAULTY_DOORSTEP, "serve", "--port", "0"],
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            cwd=ROOT,
            env=os.environ
            | telegram.environment
            | twilio.environment
            | {"DOORSTEP_LOG_LEVEL": "debug", "DOORSTEP_TWILIO_CHANNELS": "sms"}
            | {"DOORSTEP_PUBLIC_URL": "https://doorstep.example"},
        ) as process,
    ):
        try:
            url = process.stdout.readline().split()[-1]
            telegram.says(ASHA, f"/start {code}")
            wait_for(lambda: telegram.sent)

            quoting = f"Bad Request: {promise} to {ASHA} by {bot_api.TOKEN}"
            telegram.faults.append(bot_api.Refusal(500, quoting))
            telegram.says(ASHA, promise)
            noted = wait_for(lambda: [each for each in telegram.sent if "insulin" in each["text"]])
            button = noted[0]["buttons"]["Done"]
            telegram.faults.append(bot_api.Refusal(400, quoting))  # so it goes by text
            telegram.taps(ASHA, button)
            wait_for(lambda: twilio.messages)

            telegram.faults.append(bot_api.Refusal(400, quoting))
            twilio.refusing[PHONE] = 21211
            telegram.says(ASHA, "My dialysis is at 4")
            wait_for(lambda: "ended: failed" in log.read_text("utf-8"))

            httpx.post(f"{url}/twilio/messages", data={"From": PHONE}, trust_env=False)
            httpx.get(f"{url}/desk/enter/{code}", trust_env=False)
            with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as broken:
                broken.sendall(f"{promise}\r\n\r\n".encode())
                broken.recv(1)
        finally:
            process.terminate()
        everything = process.stdout.read() + log.read_text("utf-8")

    secrets = ("insulin", "dialysis", "Asha", PHONE[3:], str(ASHA), code, button.split(".")[1])
    for secret in (*secrets, "stand-in", twilio_api.ACCOUNT):  # both tokens hold "stand-in"
        assert secret not in everything

    lines = [
        json.loads(line) for line in log.read_text("utf-8").splitlines() if line.startswith("{")
    ]
    loggers = {line["logger"].replace(":", ".").split(".")[0] for line in lines}
    assert {"telegram", "uvicorn", "library", "py"} <= loggers
    faults = [line for line in lines if "ValueError" in line.get("exception", "")]
    assert {"core.engine.engine", "doorstep.observing.logs"} == {
        line["logger"].split(":")[0] for line in faults
    }
    assert "Rejected 21211" in everything

    (trace,) = {line["trace"] for line in lines if line["event"].startswith("recorded promise")}
    story = [line for line in lines if line.get("trace") == trace]
    assert story[0]["event"] == "recorded promise.tracked"
    assert [line["channel"] for line in story if line["level"] == "warning"] == ["telegram"]
    sent = {line["phrase"]: line["channel"] for line in story if line["event"] == "sent"}
    assert (sent["promise.noted"], sent["promise.done"]) == ("telegram", "sms")
