"""Times made of several parts, said on Monday 1 March 2027 at 15:00."""

import pytest

from intents.times.find import find_time

UNDERSTOOD = """
by 15 / 3 | 15/3 18:00
20 minutes from 6pm | 1/3 18:20
an hour after 5pm | 1/3 18:00
two hours before noon tomorrow | 2/3 10:00
half an hour before 6 | 1/3 17:30
5 baje ke aadhe ghante baad | 1/3 17:30
the first Saturday morning of next month | 3/4 09:00
the last Sunday evening in April | 25/4 19:00
Friday evening next week | 12/3 19:00
Tuesday at 4 next week | 9/3 16:00
next week I'll come on Wednesday | 10/3 18:00
I'll come on Wednesday, in the week after next | 17/3 18:00
next month I'll pay it on the 10th | 10/4 18:00
agle hafte main budhwar ko aaunga | 10/3 18:00
in 4 days on Friday | 5/3 18:00
tomorrow, Tuesday, at 5 | 2/3 17:00
tomorrow (Tuesday) at 5 | 2/3 17:00
tomorrow 2nd March at 5pm | 2/3 17:00
within 3 days of the 10th | 13/3 18:00
the night before 15 March | 14/3 21:00
Friday week | 12/3 18:00
tomorrow week | 9/3 18:00
a week today | 8/3 18:00
a week tomorrow | 9/3 18:00
this time next week | 8/3 15:00
next Tues am | 9/3 09:00
tomorrow pm | 2/3 15:00
tomorrow AM | 2/3 09:00
tomorrow 1400 hrs | 2/3 14:00
tomorrow 0930 | 2/3 09:30
tomorrow at 5;30 | 2/3 17:30
tomorrow at 5,30 pm | 2/3 17:30
tomorrow at 5-30 pm | 2/3 17:30
tomorrow 5 : 30 pm | 2/3 17:30
tomorrow at 5. 30 pm | 2/3 17:30
at five call the plumber tomorrow | 2/3 17:00
April 2nd week | 14/4 18:00
midweek | 3/3 18:00
in 2h30m | 1/3 17:30
in 1h 30 | 1/3 16:30
in a week or ten days | 11/3 18:00
in 3 days or 4 days | 5/3 18:00
need 2 more days | 3/3 18:00
for 2 hours from 9 | 1/3 21:00
from 9 tomorrow | 2/3 09:00
26 June to 28 June in 2028 | 26/6/28 18:00
5/6 to 7/6, 2028 | 5/6/28 18:00
from 5 April to 7 May 2028 | 5/4/28 18:00
on 5 April next year | 5/4/28 18:00
next year on 5 April | 5/4/28 18:00
agle saal 5 april ko | 5/4/28 18:00
next year in June | 30/6/28 18:00
June next year | 30/6/28 18:00
week 12 | 26/3 18:00
April | 30/4 18:00
I'll drop it at 305 tomorrow | 2/3 18:00
at 5, sorry 6 | 1/3 18:00
tomorrow, I mean Wednesday | 3/3 18:00
tomorrow at 5 no wait 6 | 2/3 18:00
by today or tomorrow | 2/3 18:00
tomarrow at 5 | 2/3 17:00
tommarow evening | 2/3 19:00
wednessday at 5 | 3/3 17:00
saturdy at 10 | 6/3 10:00
tomorrow evenin | 2/3 19:00
tomorrow mornng at 6 | 2/3 06:00
at the present time | 1/3 15:30
on 5, 6 and 7 April | 5/4 18:00
on 5 or 9 April | 5/4 18:00
kal parso mein kar dunga | 3/3 18:00
aaj kal mein kar dunga | 2/3 18:00
kal ya parso tak | 3/3 18:00
paanch minute ruko | 1/3 15:05
bas 2 minute | 1/3 15:02
ek aadh ghante mein | 1/3 16:00
agle ke agle hafte | 19/3 18:00
agle se agle somvar | 15/3 18:00
agle mahine ki pehli ko | 1/4 18:00
20 tak de dunga | 20/3 18:00
15 se pehle bhar dunga | 14/3 18:00
mahine ke beech mein | 15/3 18:00
shaam hone se pehle | 1/3 18:00
raat ko khane ke baad | 1/3 21:30
kal sube sube | 2/3 07:00
kal 5 bajhe | 2/3 17:00
2 din k andar | 3/3 18:00
कल प्रातःकाल 6 बजे | 2/3 06:00
दो सप्ताह पश्चात | 15/3 18:00
15 मार्च से पूर्व | 14/3 18:00
सात बजकर अड़तीस मिनट पर | 1/3 19:38
अड़तालीस घंटे में | 3/3 15:00
फ्राइडे को | 5/3 18:00
नेक्स्ट वीक | 12/3 18:00
कल मॉर्निंग में | 2/3 09:00
कल 5 पी.एम. | 2/3 17:00
I'll call on Monday after the meeting | 8/3 18:00
I'll call in the evening after the meeting | 1/3 19:00
I'll come in the morning before office | 2/3 09:00
I'm away next week so I'll come on Wednesday | 3/3 18:00
next week is busy, I'll come on Wednesday | 3/3 18:00
not next week, Friday | 5/3 18:00
Diwali party on Friday at 6 | 5/3 18:00
Holi ka chanda kal de dunga | 2/3 18:00
kal ghanti baja dena | 2/3 18:00
bank se 2 din baad launga | 3/3 18:00
ghar aa ke 10 min baad call karunga | 1/3 15:10
remind me 2 days before the AGM on 15 March | 13/3 18:00
remind me a day before the meeting on Friday | 4/3 18:00
15 march se 2 din pehle | 13/3 18:00
I'll tell you today tomorrow's plan | 1/3 18:00
tomorrow am going to the bank | 2/3 18:00
I'll send Rs 2000 tomorrow | 2/3 18:00
tomorrow I'll send 2000 | 2/3 18:00
I'll pay tomorrow 2000 | 2/3 18:00
I'll pay on Friday for March | 5/3 18:00
I'll pay tomorrow for this month | 2/3 18:00
is mahine ka kiraya kal dunga | 2/3 18:00
this month rent I'll pay on Friday | 5/3 18:00
next month rent I'll pay on the 25th | 25/3 18:00
I'll be away for a week on Friday | 5/3 18:00
on the second Saturday | 13/3 18:00
10 03 2027 | 10/3 18:00
10 / 3 / 2027 | 10/3 18:00
within the next day and 5 hours | 2/3 20:00
in more than 2 weeks | 15/3 18:00
in no more than 3 days | 4/3 18:00
in at most 3 days | 4/3 18:00
in max 2 days | 3/3 18:00
in just over an hour | 1/3 16:00
from April to June 2028 | 30/4/28 18:00
from 28 Dec to 2 Jan 2029 | 28/12/28 18:00
tomorrow at 7 and a half | 2/3 07:30
5 ya 6 tarikh ko | 5/3 18:00
kal chhod ke parso | 3/3 18:00
बारह मार्च दो हज़ार अट्ठाईस | 12/3/28 18:00
अगले महीने की 4 से 23 तारीख तक | 23/4 18:00
"""
DOUBTFUL = """
tomorrow Friday at 5
this Friday 7.6
Holi ke do din baad
the Monday after Holi
the Friday before Easter
the Friday after this one
tomorrow at 25:00
tomorrow at 5:75
tomorrow at 10:3
on Diwali at 6
at 5pm on Holi
दिवाली के दिन शाम को
शादी के दो दिन बाद
उसके अगले दिन
remind me an hour before the meeting tomorrow
shaadi se 2 din pehle
the OTP is 0930
in the coming days
tomorrow at 7.5
Monday the week after
not this Friday but next
in a month and 2 hours
"""


@pytest.mark.parametrize("row", UNDERSTOOD.strip().splitlines())
def test_every_part_of_a_time_counts(said, row):
    text, deadline = row.split(" | ")
    due = find_time(text, said()).when.due
    year = "" if due.year == 2027 else f"/{due:%y}"
    assert f"{due.day}/{due.month}{year} {due:%H:%M}" == deadline


@pytest.mark.parametrize("text", DOUBTFUL.strip().splitlines())
def test_a_time_that_is_half_understood_gives_none(said, text):
    assert find_time(text, said()) is None
