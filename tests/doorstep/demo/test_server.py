"""Who the demo answers, and what it refuses."""

import httpx
import pytest

from tests.program import doorstep_process, serving

WORDS = {"who": "Asha", "words": "remind me to feed the cat at 7"}


@pytest.fixture(scope="module")
def client():
    with (
        serving("demo", "--port", "0") as process,
        httpx.Client(base_url=process.url, trust_env=False, timeout=60) as client,
    ):
        client.ours = {"Origin": process.url}
        yield client


def test_it_is_on_loopback_with_a_strict_content_policy(client):
    assert client.base_url.host == "127.0.0.1"
    policy = client.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


@pytest.mark.parametrize(("host", "status"), [("localhost:9000", 200), ("other.example", 400)])
def test_it_answers_only_to_this_computer_s_names(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null", None])
def test_another_page_cannot_act(client, origin):
    headers = {"Origin": origin} if origin else {}
    assert client.post("/chat", data=WORDS, headers=headers).status_code == 403
    assert "feed the cat" not in client.get("/").text


@pytest.mark.parametrize(
    ("path", "form", "cause"),
    [
        ("/start", {"story": "nonesuch"}, "no story called"),
        ("/chat", WORDS | {"who": "Zoya"}, "Nobody here is called"),
        ("/chat", WORDS | {"words": "a" * 5000}, "at most 4096 characters"),
        ("/clock", {"to": "-10"}, "Input should be"),
    ],
)
def test_a_bad_form_is_refused_with_its_cause(client, path, form, cause):
    refusal = client.post(path, data=form, headers=client.ours)
    assert refusal.is_client_error and cause in refusal.text
    assert "Step 1 of" in client.get("/").text


def test_a_port_in_use_is_named(client):
    assert "Try another --port" in doorstep_process(
        "demo", "--port", client.base_url.port, succeeds=False
    )


def test_it_leaves_nothing_in_the_data_folder(home):
    with serving("demo", "--port", "0") as process:
        options = {"headers": {"Origin": process.url}, "trust_env": False, "timeout": 60}
        page = httpx.post(f"{process.url}/chat", data=WORDS, follow_redirects=True, **options)
        assert "feed the cat" in page.text
    assert process.returncode == 0 and not home.exists()
