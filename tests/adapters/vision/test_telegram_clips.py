from core.people import Address
from tests import service as services
from tests.service import eventually
from tests.stand_ins.telegram import Telegram


async def test_a_video_sent_on_telegram_is_taken_as_an_exercise_clip(monkeypatch):
    with Telegram() as telegram:
        async with services.running(monkeypatch, telegram.environment) as service:
            service.add("Asha", linked=(Address("telegram", "1001"),))
            telegram.says(1001, "I'll do 20 squats tomorrow")
            telegram.says(1001, video={"file_id": "v1", "file_size": 5})
            await eventually(lambda: len(telegram.sent) == 2)
    assert "can't count from clips" in telegram.sent[1]["text"]
