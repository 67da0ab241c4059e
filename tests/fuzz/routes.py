"""Sends the service on loopback requests from a schema of its routes, signed in and signed."""

import argparse
import asyncio
import copy
import json
import logging
import re
import sys
import time
from collections import Counter
from urllib.parse import urlsplit

import httpx
import schemathesis
from fastapi.routing import iter_route_contexts
from hypothesis import HealthCheck, Phase, given, settings
from starlette.routing import compile_path

from adapters.sensors.webhooks import signature_of
from bots.telegram.webhook import secret_for
from bots.web.desk.routes import ROUTES
from core.evidence.sensor import Provider
from tests.fuzz import samples, stage
from tests.service import PUBLIC_URL
from tests.stand_ins import alexa, ring, telegram, twilio

SLOW_CPU_SECONDS = 3
ODD = ["", "-1", "0", "9" * 30, "9" * 5000, "²", "nan", "1e999", "\0", "a\r\nb", "%", "{x}", "😀"]
ODD += ["0001-01-01", "9999-12-31", "9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00+23:00"]
ODD_JSON = [None, True, [], {}, [None], -1, 10**12, 10**30, 1e308]
TAKE_JSON = "/telegram", "/alexa", "/sensors", "/a2a"


def schema_of(app):
    """A body says how to spoil a request that works. Wholly made-up ones would seldom get far."""
    routes = {(m, each.path) for each in iter_route_contexts(app.routes) for m in each.methods}
    routes = {
        each for each in routes if not each[1].startswith(("/desk", "/a2a")) and each[0] != "HEAD"
    }
    routes |= {("POST", "/a2a/"), ("GET", "/a2a/.well-known/agent-card.json")}
    routes |= {(each.method, each.path) for each in ROUTES if each.path != "/desk/sign-out"}
    paths, number = {}, {"enum": [*range(100)]}
    for method, path in sorted(routes):
        odd = {"enum": ODD + ODD_JSON * path.startswith(TAKE_JSON)}
        needed = {"sample": number, "part": number, "odd": odd}
        properties = needed | {"text": {"type": "string"}}
        body = {"type": "object", "properties": properties, "required": [*needed]}
        content = {"application/json": {"schema": body | {"additionalProperties": False}}}
        paths.setdefault(path, {})[method.lower()] = {
            "parameters": [
                {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
                for name in re.findall(r"\{(\w+)", path)
            ],
            "requestBody": {"required": True, "content": content},
            "responses": {"default": {"description": ""}},
        }
    about = {"title": "Doorstep", "version": "1"}
    return schemathesis.openapi.from_dict({"openapi": "3.1.0", "info": about, "paths": paths})


def parts_of(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    return [found for key in keys for found in ((value, key), *parts_of(value[key]))]


def spoilt(case, working):
    route, how = compile_path(case.operation.path)[0], case.body
    fitting = [each for each in working if route.fullmatch(each[0])]
    fitting += [(case.formatted_path, {"language": "hi", "choice": "0", "who": "Ravi"})]
    path, fields = copy.deepcopy(fitting[int(how["sample"]) % len(fitting)])
    parts = parts_of(fields) or [(fields, "done")]
    holder, key = parts[int(how["part"]) % len(parts)]
    holder[key] = how.get("text", how["odd"])
    return path, fields


def as_sent(method, path, fields, on, csrf):
    """Signed as its platform or the desk's own page would."""
    if method == "GET":
        return {"params": {name: str(value) for name, value in fields.items()}}
    for holder, key in parts_of(fields) if path.startswith("/a2a") else ():
        if key == "text" and isinstance(holder[key], dict):
            holder[key] = on.peer.seal(holder[key])
    if path.startswith(TAKE_JSON):
        body = json.dumps(fields).replace("\\ude00", "").encode()  # leaves half of an emoji
        key = on.secrets[Provider.WEBHOOK] if "/webhook/" in path else ring.KEY
        headers = alexa.signed(body) | {
            "X-Signature": signature_of(key, body),
            "X-Telegram-Bot-Api-Secret-Token": secret_for(telegram.TOKEN),
            "Authorization": f"Bearer {on.secrets[Provider.HOME_ASSISTANT]}",
        }
        return {"content": body, "headers": headers}
    form = fields | {"csrf": csrf}
    signature = twilio.signature(PUBLIC_URL + path, form)
    return {"data": form, "headers": {"X-Twilio-Signature": signature}}


class Faults(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.found, self.request = {}, ""

    def emit(self, record):
        if record.exc_info:
            self.found.setdefault(self.format(record)[-1500:], self.request)


def fuzz(on, seconds, only):
    logging.getLogger().addHandler(faults := Faults())
    browser = httpx.Client(base_url=on.url, headers={"Origin": on.url}, trust_env=False, timeout=60)
    browser.post(urlsplit(on.link).path)
    desk = samples.from_the_desk(browser)
    csrf = next(fields["csrf"] for _, fields in desk if "csrf" in fields)
    operations = [each.ok() for each in schema_of(on.app).get_all_operations()]
    operations = [each for each in operations if each.path.startswith(only)]
    statuses, until = {each.label: Counter() for each in operations}, time.monotonic() + seconds

    def send(case):
        path, fields = spoilt(case, desk + samples.from_platforms(on))
        faults.request, began = f"{case.method} {path:.200} {fields!a:.900}", time.process_time()
        try:
            request = as_sent(case.method, path, fields, on, csrf)
            status = browser.request(case.method, path, **request).status_code
        except (httpx.InvalidURL, httpx.ReadError, httpx.RemoteProtocolError) as error:
            status = type(error).__name__
        statuses[case.operation.label][status] += 1
        if status == 500 or time.process_time() - began > SLOW_CPU_SECONDS:
            faults.found.setdefault(f"{case.operation.label}: {status}, or slow", faults.request)

    quick = settings(
        deadline=None, database=None, phases=[Phase.generate], suppress_health_check=[*HealthCheck]
    )
    while time.monotonic() < until:
        for operation in operations:
            many = 150 if operation.path.startswith(("/telegram", "/alexa", "/a2a")) else 40
            settings(quick, max_examples=many)(given(operation.as_strategy())(send))()
    for label, counts in statuses.items():
        print(label, dict(counts))
    for fault, request in faults.found.items():
        print(f"\nAfter {request}\n{fault}")
    return len(faults.found)


async def main(seconds, only):
    async with stage.serving() as on:
        return await asyncio.to_thread(fuzz, on, seconds, only)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("-max_total_time", type=int, default=60, help="as for atheris")
    options.add_argument("-only", default="/", help="how the paths to try begin")
    given_options = options.parse_args()
    sys.exit(asyncio.run(main(given_options.max_total_time, given_options.only)) > 0)
