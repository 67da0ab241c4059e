"""Bedrock's Converse API, Anthropic's Messages API and an OpenAI-compatible server, in one."""

import asyncio
import json
from dataclasses import dataclass

from aiohttp import web

from tests.stand_ins.loopback import Loopback

SLOW, RETIRED, THROTTLED, BLOCKED = (object() for _ in range(4))
ERRORS = {RETIRED: (404, "ResourceNotFoundException"), THROTTLED: (429, "ThrottlingException")}


@dataclass
class Asked:
    headers: dict
    body: dict
    tools: list


class ModelServer(Loopback):
    """`answer` is a dict for structured output, a string for plain text, or a kind of failure."""

    def __init__(self, answer=""):
        self.answer = answer
        self.asked = []

    def settings(self, provider, name="MODEL"):
        path = "/v1" if provider in ("openai", "local") else ""
        key = {f"DOORSTEP_{name}_KEY": "sesame"} if provider in ("anthropic", "openai") else {}
        return key | {
            f"DOORSTEP_{name}": f"{provider}:small-1:0",
            f"DOORSTEP_{name}_URL": self.url + path,
        }

    async def handle(self, request):
        body = await request.json()
        if request.path == "/model/small-1:0/converse":
            assert request.headers["Authorization"].startswith("AWS4-HMAC-SHA256")
            tools = [tool["toolSpec"]["name"] for tool in body["toolConfig"]["tools"]]
            respond = self._converse
        elif request.path == "/v1/messages":
            key = request.headers.get("x-api-key") or request.headers["Authorization"]
            assert key in ("sesame", "Bearer sesame") and body["max_tokens"]
            tools, respond = [tool["name"] for tool in body["tools"]], self._messages
        else:
            assert request.path == "/v1/chat/completions"
            tools = [tool["function"]["name"] for tool in body.get("tools", ())]
            assert tools or body["response_format"]["type"] == "json_schema"
            respond = self._completion
        self.asked.append(Asked(dict(request.headers), body, tools))
        if self.answer is SLOW:
            await asyncio.Event().wait()
        if self.answer is RETIRED or self.answer is THROTTLED:
            status, kind = ERRORS[self.answer]
            quoting = {"message": str(body), "error": {"message": str(body)}}
            return web.json_response(quoting, status=status, headers={"x-amzn-ErrorType": kind})
        return respond(tools[0] if tools and isinstance(self.answer, dict) else None)

    def _converse(self, tool):
        if self.answer is BLOCKED:
            block, stop = {"text": "Sorry, I cannot answer that."}, "guardrail_intervened"
        elif tool:
            block = {"toolUse": {"toolUseId": "call-1", "name": tool, "input": self.answer}}
            stop = "tool_use"
        else:
            block, stop = {"text": self.answer}, "end_turn"
        return web.json_response(
            {
                "output": {"message": {"role": "assistant", "content": [block]}},
                "stopReason": stop,
                "usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2},
                "metrics": {"latencyMs": 1},
            }
        )

    def _messages(self, tool):
        if tool:
            block = {"type": "tool_use", "id": "call-1", "name": tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(self.answer)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": self.answer}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "1", "type": "message", "role": "assistant", "model": "small-1:0"}
        stop = {"stop_reason": "tool_use" if tool else "end_turn"}
        events = [
            {"type": "message_start", "message": message | {"content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        return web.Response(text=stream, content_type="text/event-stream")

    def _completion(self, tool):
        said = json.dumps(self.answer) if isinstance(self.answer, dict) else self.answer
        message = {"role": "assistant", "content": None if tool else said}
        if tool:
            function = {"name": tool, "arguments": said}
            message["tool_calls"] = [{"id": "call-1", "type": "function", "function": function}]
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if tool else "stop"}
        return web.json_response(
            {
                "id": "1",
                "object": "chat.completion",
                "created": 0,
                "model": "small-1:0",
                "choices": [choice],
                "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
            }
        )
