"""People's phones in the fault run: all that they send, and all that reaches them."""

import asyncio
import time
from collections import Counter
from itertools import count

from benchmarks.faults.providers import Telegram, Twilio
from benchmarks.scale.city import PUBLIC_URL, resident
from core import ids
from core.people import Person


class Phone:
    def __init__(self, network, address, person):
        self.address, self.person = address, person
        self.heard = Counter()
        """How often each message came, by its text and its buttons."""
        self.waiting_for = None
        self.books = count(10)
        self._network = network
        self._unread = []
        self._questions = set()
        self._rung = asyncio.Event()

    def receive(self, text, buttons):
        question = tuple(buttons.items())
        self.heard[text, question] += 1
        if self.heard[text, question] == 1 and question not in self._questions:
            self._unread.append((text, buttons))
            self._rung.set()
        if question:
            self._questions.add(question)

    async def reads(self, words="", button=None):
        """Waits for a new message with these words, and gives the data of that button."""
        self.waiting_for = f"“{words}”" + (f" with a button “{button}”" if button else "")
        while True:
            for text, buttons in self._unread:
                if words in text and (button is None or button in buttons):
                    self._unread.remove((text, buttons))
                    self.waiting_for = None
                    return buttons.get(button)
            self._rung.clear()
            await self._rung.wait()

    async def presses(self, button, words=""):
        data = await self.reads(words, button)
        self._network.turns += 1
        self._network.telegram.taps(self.address, data)

    async def says(self, words=None, **more):
        network = self._network
        network.turns += 1
        if self.person.phone:
            await network.twilio.text(
                network.session, network.machines, PUBLIC_URL, self.address, words
            )
        else:
            network.telegram.says(self.address, words, date=int(network.now()), **more)

    async def sends(self, name, content):
        file = f"{self.address}-{name}"
        self._network.telegram.files[file] = content
        await self.says(document={"file_id": file, "file_unique_id": file, "file_name": name})


class Network:
    def __init__(self):
        self.phones = {}
        self.telegram, self.twilio = Telegram(self._on_message), Twilio(self._on_message)
        self.machines, self.session = [], None
        self.turns = 0
        self.ahead = 0
        """Seconds by which everyone's clock has jumped."""
        self._loop = asyncio.get_running_loop()
        self._numbers = count(1_000_000)

    def now(self):
        return time.time() + self.ahead

    @property
    def messages(self):
        return len(self.telegram.sent) + len(self.twilio.messages)

    def new_phone(self, name, by_text=False, **fields):
        address = next(self._numbers)
        if by_text:
            address = f"+91980{address}"
            person = Person(id=ids.keyed_id(address), name=name, phone=address, **fields)
        else:
            person = resident(address, name=name, **fields)
        self.phones[address] = Phone(self, address, person)
        return self.phones[address]

    def _on_message(self, address, text, buttons):
        self._loop.call_soon_threadsafe(self.phones[address].receive, text, buttons)
