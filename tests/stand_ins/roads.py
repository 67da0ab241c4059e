"""A road feed, and Amazon Location's CalculateRoutes."""

import hashlib

from aiohttp import web

from tests.stand_ins.loopback import Loopback


class FeedServer(Loopback):
    """`pages` maps a path with its query to a body, a status, or `("redirect", where)`."""

    def __init__(self):
        self.pages, self.answered = {}, []

    async def handle(self, request):
        page = self.pages[request.path_qs]
        if isinstance(page, tuple):
            reply = web.Response(status=302, headers={"Location": page[1]})
        elif isinstance(page, int):
            reply = web.Response(status=page)
        else:
            etag = f'"{hashlib.sha256(page.encode()).hexdigest()}"'
            is_same = request.headers.get("If-None-Match") == etag
            reply = web.Response(status=304) if is_same else web.Response(text=page)
            reply.headers["ETag"] = etag
        self.answered.append(reply.status)
        return reply


class AmazonRoutes(Loopback):
    """Drives straight there, or by way of `detour` when it is asked to avoid something."""

    def __init__(self, detour=(), has_geometry=True):
        self.detour, self.has_geometry, self.asked = detour, has_geometry, []

    def settings(self):
        return {"AWS_ENDPOINT_URL": self.url}

    async def handle(self, request):
        assert request.method == "POST" and request.path.endswith("/routes")
        assert request.headers["Authorization"].startswith("AWS4-HMAC-SHA256")
        self.asked.append(body := await request.json())
        assert body["LegGeometryFormat"] == "Simple"
        avoids = "Avoid" in body
        line = [body["Origin"], *(self.detour if avoids else ()), body["Destination"]]
        geometry = {"LineString": line} if self.has_geometry or not avoids else {}
        leg = {"Geometry": geometry, "TravelMode": "Car", "Type": "Vehicle"}
        route = {"Legs": [leg], "Summary": {"Duration": 60 * len(line), "Distance": 1}}
        return web.json_response({"Routes": [route], "Notices": [], "LegGeometryFormat": "Simple"})
