"""The sample town: streets at y = 0 to 3 run east, and avenues at x = 0 to 4 north, 400 m apart.

Ash Street (y = 0) is one-way, eastwards. Third Avenue (x = 2) is a bridge from Ash Street over Elm
Street (y = 1) to Oak Street. A block takes a minute.
"""

import json

from doorstep.rehearsal.roads import SAMPLE_TOWN

MAP = SAMPLE_TOWN
ZONE = "America/New_York"
DAY = "2027-03-02"


def at(x, y):
    return round(-80 + x * 0.0047, 7), round(40 + y * 0.0036, 7)


def grid(point):
    return round((point[0] + 80) / 0.0047, 4), round((point[1] - 40) / 0.0036, 4)


def plan(*stops, route="North", driver="", headed=True):
    """Each stop is a name, a place, and perhaps its last minute. The first is the start, at 9."""
    rows = ["route,stop,lat,lon,from,until,minutes,driver"] * headed
    for name, place, *until in stops:
        (lon, lat), end = at(*place), f"{DAY}T{until[0] if until else '12:00'}"
        rows.append(f"{route},{name},{lat},{lon},{DAY}T09:00,{end},5,{driver}")
    return "\n".join(rows) + "\n"


def closure(*line, start="07:00", end="18:00", figure="LineString", **fields):
    core = {"direction": "unknown", "description": "Water main", "road_names": []}
    core |= {key: fields.pop(key) for key in core if key in fields}
    times = {"start_date": f"{DAY}T{start}-05:00", "end_date": f"{DAY}T{end}-05:00"}
    return {
        "type": "Feature",
        "properties": {"core_details": core, "vehicle_impact": "all-lanes-closed"} | times | fields,
        "geometry": {"type": figure, "coordinates": [at(*point) for point in line]},
    }


def wzdx(*features, **about):
    return json.dumps({"feed_info": about, "features": features})


def rss(*titles):
    items = "".join(f"<item><title>{title}</title></item>" for title in titles)
    return f'<rss version="2.0"><channel>{items}</channel></rss>'
