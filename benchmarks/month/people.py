"""A society of 300 homes, and the things that its people say. All of it is made up."""

import re
from itertools import product

FIRST = re.findall(
    r"\w+",
    "Asha Ravi Meena Kiran Gita Imran Joseph Priya Anil Farah Deepak Sunita Vikram Neha Harpreet "
    "Rekha Manoj Zoya Sanjay Kavita",
)
LAST = re.findall(
    r"\w+",
    "Rao Shah Iyer Khan Das Nair Gupta Singh Patel Menon Joshi Bose Reddy Verma Pillai Jain Sethi",
)
HOMES = [f"{t}-{floor}0{door}" for t in "ABCDE" for floor in range(1, 16) for door in range(1, 5)]
CHANNELS = ("whatsapp", "telegram", "whatsapp", "telegram", "sms")
HOURS = ("", "Mon-Fri 10:00-12:00", "", "daily 09:00-18:00", "Sat-Sun 09:00-18:00")
ELDERS = ("call", "call", "message", "call", "visit", "call", "message", "call") * 3
ROLES = {
    0: "secretary, committee, volunteer",
    61: "joint_secretary, committee",
    122: "committee",
    183: "committee",
    244: "coordinator",
    35: "driver, volunteer",
    96: "driver",
    157: "vendor, volunteer",
    **dict.fromkeys(range(10, 300, 30), "volunteer"),
}
VENDORS = {"Suresh Plumber": "plumbing", "Balu Electricals": "electrical", "Apex Lifts": "lift"}


def roster():
    names = (f"{first} {last}" for last, first in product(LAST, FIRST))
    rows = [
        {
            "name": next(names),
            "home": home,
            "phone": f"98{n:08}",
            "roles": f"resident, {ROLES[n]}" if n in ROLES else "resident",
            "language": "hi" if n % 3 == 1 else "en",
            "channel": CHANNELS[n % len(CHANNELS)],
            "free": "" if n in ROLES else HOURS[n // 2 % len(HOURS)],
            "trades": "carpentry, building" if "vendor" in ROLES.get(n, "") else "",
        }
        for n, home in enumerate(HOMES)
    ]
    residents = [row for row in rows if row["roles"] == "resident"]
    for elder, way in zip(residents[5::11], ELDERS, strict=False):
        contact = {"name": next(names), "roles": "contact", "language": elder["language"]}
        elder |= {"checkin": way, "checkin_at": "09:00", "contact": contact["name"]}
        elder["channel"] = "whatsapp" if way == "message" else "call"
        rows.append(contact | {"channel": "whatsapp"})
    return rows + [
        {"name": name, "roles": "vendor", "trades": trade, "channel": "sms", "language": language}
        for (name, trade), language in zip(VENDORS.items(), ("hi", "en", "en"), strict=True)
    ]


CHATTER = {
    "en": (
        "Good morning all 🙏",
        "Happy birthday Neha!! 🎂",
        "whose white Swift is parked at the gate",
        "thanks",
        "lol",
        "Yoga was lovely today",
        "ok",
        "Is the clubhouse open on Sunday?",
    ),
    "hi": ("सुप्रभात", "bahut badhiya 👍", "आज बहुत गर्मी है", "holi ka kya plan hai", "धन्यवाद जी"),
}
PROMISES = {
    "en": (
        "will pay the maintenance by friday",
        "I'll drop the cheque at the office tmrw 11am",
        "ill call the gas agency this evening",
        "remind me to renew the parking sticker on Saturday",
        "I'll share the AGM minutes tonight",
        "{other}, can you return my drill tomorrow?",
        "I'll water the terrace plants every Sunday at 8am",
    ),
    "hi": (
        "kal shaam tak maintenance de dunga",
        "मैं कल सुबह बिजली का बिल भर दूँगी",
        "शाम 7 बजे दवाई लेने की याद दिलाना",
        "parso form jama kar dungi",
    ),
}
FAULTS = (
    ("No water in {tower} wing since morning!!", "same here", "हमारे यहाँ भी", "no water here also"),
    ("Tower {tower} lift stuck again on 4th floor", "lift band hai", "+1"),
    ("corridor light not working in tower {tower}", "same here"),
    ("my kitchen tap is leaking",),
    ("बाथरूम का नल टपक रहा है",),
    ("Garbage not collected near tower {tower} for 3 days", "same problem here"),
)
ABOUT = (
    "/about Retired maths teacher, happy to tutor class 8 to 10. I have a bad knee.",
    "/about I bake cakes and run a small tiffin service.",
    "/about Chartered accountant. I play badminton on weekends.",
)
NEEDS = ("anyone know a maths tutor for my son?", "Looking for someone to bake a birthday cake")
HELP = {"en": "I slipped in the bathroom and can't get up", "hi": "मैं गिर गई हूँ, मदद करो"}

# What people type when they might have pressed the button.
INSTEAD = {
    "en": {
        "yes": ("yes", "ok sure", "yes pls"),
        "done": ("done", "done 👍"),
        "fine": ("I am fine", "good morning beta"),
        "going": ("on my way", "will check in 5 min"),
    },
    "hi": {
        "yes": ("haan", "जी हाँ"),
        "done": ("ho gaya", "हो गया"),
        "fine": ("main theek hoon", "राम राम"),
        "going": ("abhi jaata hoon",),
    },
}
QUOTES = ("1800", "Rs 2500", "₹950/-", "1200 lagega", "around 2000 plus parts")
ADDRESSES = ("40 Elm Street", "7 Oak Street", "12 Pine Street", "5 Ash Street")
CLOSURE = "Elm Street closed between Second Avenue and Fourth Avenue"
