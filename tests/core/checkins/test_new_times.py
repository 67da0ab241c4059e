"""The daily check-in moves only on her own button."""


def test_she_moves_her_own_check_in(street):
    street.lakshmi.says("change my check-in time").receives("To what time?")
    street.lakshmi.says("call me at 9 instead").receives("already at 9:00 am")
    street.lakshmi.says("change my check-in to 8").receives("8:00 am").tap("no").receives("nothing")
    question = street.lakshmi.says("please call me at 10 from now on").receives("10:00 am")
    question.tap("yes").receives("has changed", "10:00 am")
    street.arjun.receives("now at 10:00 am")
    assert street.stage.person("Lakshmi").checkin_at == "10:00"
    street.at("10:00")
    street.lakshmi.receives("Are you well?")


def test_her_contact_can_only_suggest_it_and_a_neighbour_cannot(street):
    street.ravi.says("move Lakshmi's check-in to 11am").receives("Only")
    street.arjun.says("move Lakshmi's check-in to 10:30").receives("only with their yes")
    question = street.lakshmi.receives("Arjun suggests", "10:30 am")
    street.arjun.presses(question.button("yes")).receives("someone else")
    street.at("09:00")
    street.lakshmi.receives("Are you well?").tap("fine").receives("Thank you")
    question.tap("yes").receives("has changed")
    street.arjun.receives("now at 10:30 am")
    street.at("2027-03-02T10:30")
    assert [case["due"][8:16] for case in street.cases("checkin")] == ["01T09:00", "02T10:30"]
    street.skip_messages()
