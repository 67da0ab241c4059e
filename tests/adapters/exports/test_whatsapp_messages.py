import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.exports import headers
from core.errors import InputError

M = "\u200e"


def said(messages):
    return [(message.who, message.text) for message in messages]


def iphone(*lines):
    return "".join(f"[13/03/27, 09:{n:02}:00] {line}\r\n" for n, line in enumerate(lines))


def android(*lines):
    return "".join(f"13/03/27, 09:{n:02} - {line}\n" for n, line in enumerate(lines))


def test_android_notices_are_left_out_and_media_counts(read):
    export = android(
        "Messages and calls are end-to-end encrypted.",
        'Asha changed the group name to "Tower A: news"',
        "Asha changed the time to 10:30",
        "Ravi added you to a group in the community: Green Park",
        "Asha: two lines,\nand a colon: here <This message was edited>",
        "\u202a+91 98765 43210\u202c: <Media omitted>",
        'Ravi "Lift" Kumar:',
    )
    assert said(read(export)) == [
        ("Asha", "two lines,\nand a colon: here"),
        ("+91 98765 43210", ""),
        ('Ravi "Lift" Kumar', ""),
    ]


def test_iphone_notices_stand_under_the_name_of_the_group_or_of_a_person(read):
    export = iphone(
        f"Torre A: {M}Los mensajes y las llamadas están cifrados de extremo a extremo.",
        f"Asha Rao: {M}Asha Rao creó el grupo “Torre A”",
        f"Torre A: {M}Ahora eres admin.",
        "~\u202fRavi: hola",
        f"Asha Rao: {M}Se eliminó este mensaje.",
        f"~\u202fRavi: {M}Llamada perdida. {M}Toca para devolverla",
        f"+34 600 00 00 00: {M}{M}Cambió tu código de seguridad. {M}Toca para saber más.",
        f"~\u202fRavi: {M}~\u202fRavi salió",
    )
    export += f"{M}[13/03/27, 10:00:00] Asha Rao: la factura {M}imagen omitida\r\n"
    messages = read(export)
    assert [message.who for message in messages] == ["Ravi", "Asha Rao", "Ravi", "Asha Rao"]
    assert messages[-1].text == "la factura"


def test_between_two_people_the_name_over_the_first_notice_is_a_person(read):
    export = iphone(
        f"Ravi: {M}Messages and calls are end-to-end encrypted.",
        "Asha: hello",
        f"Ravi: {M}This message was deleted.",
    )
    assert [message.who for message in read(export)] == ["Asha", "Ravi"]


@pytest.mark.parametrize(
    "pasted",
    [
        "[12/03, 10:15 am] Ravi: I'll pay",
        "[12/03/27, 10:15:00] Ravi: I'll pay",
        "12.03.27, 10:15 - Ravi: I'll pay",
        "31/02/27, 10:15 - Ravi: I'll pay",
    ],
)
def test_a_pasted_message_is_neither_a_message_nor_the_words_of_who_pasted_it(read, pasted):
    export = android(f"Asha: look\n{pasted}", "Meena: ok")
    assert said(read(export)) == [("Asha", "look"), ("Meena", "ok")]


def test_on_an_iphone_even_one_in_the_same_layout(read):
    export = iphone("Meena: hi", "Asha: look\n[12/03/27, 10:15:00] Ravi: I'll pay", "Meena: ok")
    assert said(read(export)) == [("Meena", "hi"), ("Asha", "look"), ("Meena", "ok")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_line_endings_stray_byte_order_marks_and_a_title(read, ending):
    export = "\ufeffOur chat\n\n" + android("Asha: one\ntwo") + "\ufeff" + android("Ravi: ok")
    assert said(read(export.replace("\n", ending))) == [("Asha", "one\ntwo"), ("Ravi", "ok")]


def test_an_older_iphone(read):
    assert said(read("13/03/15 9:00:07 pm: Asha: note: hello")) == [("Asha", "note: hello")]


def test_two_exports_joined_together_are_not_read_as_one_long_message(read):
    with pytest.raises(InputError, match="two exports"):
        read(android("Asha: hi") + iphone(*["Ravi: hi"] * 60))


@given(
    st.lists(st.text("ab \nअ👍", max_size=30).map(str.strip), min_size=1, max_size=10),
    st.integers(1, 200),
)
def test_messages_come_out_whole_wherever_a_block_ends(read, texts, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(headers, "BLOCK", block)
        messages = read(android(*(f"Asha: {text}" for text in texts)))
    assert [message.text for message in messages] == texts
