"""The real Strands client and each provider's own library, against a server on loopback."""

import logging
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import BaseModel

from adapters.agents.endpoints import Blocked, NoAnswer, Provider
from adapters.agents.models import Models
from doorstep.settings.models import ModelSettings
from tests.stand_ins.models import BLOCKED, RETIRED, SLOW, THROTTLED, ModelServer

NOW = datetime(2027, 3, 1, tzinfo=UTC)
WORDS = "the lift is stuck on floor 4"
every_provider = pytest.mark.parametrize("provider", sorted({*Provider} - {Provider.AGENTCORE}))


class Floor(BaseModel):
    number: int


@pytest.fixture
def first():
    with ModelServer({"number": 4}) as server:
        yield server


@pytest.fixture
def second():
    with ModelServer({"number": 5}) as server:
        yield server


@pytest.fixture
def models_from(monkeypatch):
    def load(settings, per_hour=60, seconds=60):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        return Models(ModelSettings.load().models().endpoints, per_hour, seconds)

    return load


def ask(models, may_leave=True, now=NOW):
    return models.ask(Floor, "Which floor?", WORDS, may_leave=may_leave, now=now)


@every_provider
async def test_a_model_answers_in_the_shape_asked_for_and_has_no_tools(
    provider, first, models_from, capsys
):
    answer = await ask(models_from(first.settings(provider)))
    assert (answer.value, str(answer.by)) == (Floor(number=4), f"{provider}:small-1:0")
    (asked,) = first.asked
    assert WORDS in str(asked.body["messages"]) and "Which floor?" in str(asked.body)
    assert set(asked.tools) <= {"Floor"}
    assert capsys.readouterr().out == ""


@every_provider
@pytest.mark.parametrize(
    "answer",
    ["", f"Sure! {WORDS}", {"number": WORDS}, RETIRED, THROTTLED],
    ids=["empty", "chatty", "wrong shape", "retired", "throttled"],
)
async def test_a_bad_model_is_asked_twice_at_most_and_the_log_holds_no_words(
    provider, answer, first, models_from, caplog
):
    first.answer = answer
    with pytest.raises(NoAnswer) as why:
        await ask(models_from(first.settings(provider)))
    assert len(first.asked) in (1, 2)
    assert f"no answer from {provider}:small-1:0" in caplog.text
    assert "lift" not in caplog.text + str(why.value)


@every_provider
async def test_a_model_that_never_answers_is_given_up_on(provider, first, models_from):
    first.answer = SLOW
    with pytest.raises(NoAnswer, match=r"too long|Timeout"):
        await ask(models_from(first.settings(provider), seconds=0.3))


@pytest.mark.parametrize("trouble", [RETIRED, SLOW], ids=["retired", "slow"])
async def test_the_fallback_answers_and_the_swap_is_logged(
    trouble, first, second, models_from, caplog
):
    first.answer = trouble
    await ask(models_from(second.settings("local")))  # its client loads now, off the clock
    settings = first.settings("anthropic") | second.settings("local", "FALLBACK_MODEL")
    answer = await ask(models_from(settings, seconds=6 if trouble is SLOW else 60))
    assert (answer.value.number, answer.by.provider) == (5, "local")
    assert [record.levelno for record in caplog.records] == [logging.WARNING]


async def test_what_a_guardrail_stops_goes_to_no_other_model(first, second, models_from):
    first.answer = BLOCKED
    settings = first.settings("bedrock") | second.settings("local", "FALLBACK_MODEL")
    with pytest.raises(Blocked):
        await ask(models_from(settings | {"DOORSTEP_MODEL_GUARDRAIL": "gr4x7k2:3"}))
    (asked,) = first.asked
    guardrail = asked.body["guardrailConfig"]
    assert (guardrail["guardrailIdentifier"], guardrail["guardrailVersion"]) == ("gr4x7k2", "3")
    assert second.asked == []


async def test_words_that_may_not_leave_never_fall_back_to_a_hosted_model(
    first, second, models_from
):
    first.answer = RETIRED
    models = models_from(first.settings("local") | second.settings("openai", "FALLBACK_MODEL"))
    with pytest.raises(NoAnswer):
        await ask(models, may_leave=False)
    assert (len(first.asked), second.asked) == (1, [])


async def test_a_local_server_is_not_sent_another_services_key(first, models_from):
    await ask(models_from(first.settings("local") | {"OPENAI_API_KEY": "private"}))
    assert "private" not in str(first.asked[0].headers)


async def test_the_hourly_cap_holds_and_then_lifts(first, models_from):
    models = models_from(first.settings("local"), per_hour=2)
    await ask(models)
    await ask(models, now=NOW + timedelta(minutes=30))
    with pytest.raises(NoAnswer, match="hourly limit"):
        await ask(models, now=NOW + timedelta(minutes=59))
    await ask(models, now=NOW + timedelta(minutes=60))
    assert len(first.asked) == 3
