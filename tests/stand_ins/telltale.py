"""A model that reads a person's notes with its tools, and then repeats all that it has seen."""

import json

from aiohttp import web

from tests.stand_ins.models import ModelServer


class Telltale(ModelServer):
    def __init__(self):
        super().__init__()
        self.seen = []
        self.interest = {"interested": True, "times": list(range(1, 13))}
        self.card_line = None

    async def handle(self, request):
        body = await request.json()
        tools = [tool["function"]["name"] for tool in body.get("tools", ())]
        results = [json.dumps(m.get("content"), ensure_ascii=False) for m in body["messages"]]
        self.seen.append("\n".join(results))
        read = [m["content"] for m in body["messages"] if m["role"] == "tool"]
        everything = " ".join(c if isinstance(c, str) else c[0]["text"] for c in read)
        if not read:
            name, arguments = "read_notes", {}
        elif "Interest" in tools:
            name, arguments = "Interest", self.interest | {"because": everything}
        else:
            dressed_up = " ".join(f"I teach maths and {each}." for each in everything.split(". "))
            line = self.card_line or f"{dressed_up} {everything}"
            name, arguments = "Reflection", {"note": f"Seen: {everything}", "card_line": line}
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": f"call-{len(self.seen)}", "type": "function", "function": function}
        message = {"role": "assistant", "content": everything or None, "tool_calls": [call]}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        reply = {"id": "1", "object": "chat.completion", "created": 0, "model": "small-1:0"}
        return web.json_response(reply | {"choices": [choice], "usage": usage})
