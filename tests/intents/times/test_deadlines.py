"""Everything here is said on Monday 1 March 2027 at 15:00. Deadlines are day/month and time."""

import pytest

from intents.times.find import find_time

ENGLISH = """
tomorrow at 11 | 2/3 11:00
I'll call Mom at 7 | 1/3 19:00
at 2 | 2/3 14:00
tomorrow I'll pay it at 5 | 2/3 17:00
remind me at 5 call mom | 1/3 17:00
remind me at 5 to call the plumber | 1/3 17:00
remind me at 5 about tomorrow's meeting | 1/3 17:00
remind me tomorrow to book the 5pm show | 2/3 18:00
I'll send the agenda for Friday's meeting tonight | 1/3 21:00
I'll pay the March maintenance by Friday | 5/3 18:00
I'll pay the monthly maintenance tomorrow | 2/3 18:00
can't today, will do it tomorrow | 2/3 18:00
not tomorrow, Thursday | 4/3 18:00
busy now, I'll call at 6 | 1/3 18:00
I'll drop 2 kg of rice at B-102 by 6:30 | 1/3 18:30
I'll be at 5 Park Road at 8 | 1/3 20:00
will fix flat 12 tmrw morning | 2/3 09:00
tomorrow afternoon | 2/3 15:00
this evening | 1/3 19:00
in the morning | 2/3 09:00
early tomorrow morning | 2/3 07:00
first thing tomorrow | 2/3 09:00
later today | 1/3 18:00
tonight at 9 | 1/3 21:00
tonight at 1 | 2/3 01:00
8 tonight | 1/3 20:00
by midnight | 2/3 00:00
by noon tomorrow | 2/3 12:00
12 noon on Friday | 5/3 12:00
today at 9 | 1/3 21:00
tomorrow at 12am | 2/3 00:00
quarter to 4 | 1/3 15:45
at ten to five | 1/3 16:50
half past six tomorrow morning | 2/3 06:30
half six | 1/3 18:30
at five thirty | 1/3 17:30
at 5 30 | 1/3 17:30
by 5.30 | 1/3 17:30
530pm | 1/3 17:30
at 1800 hrs | 1/3 18:00
tomorrow at 06:00 | 2/3 06:00
7ish | 1/3 19:00
3ish pm tomorrow | 2/3 15:00
around 5 I think | 1/3 17:00
at 5 or 6 | 1/3 17:00
make it 6 | 1/3 18:00
EOD | 1/3 18:00
by end of day tomorrow | 2/3 18:00
after lunch tomorrow | 2/3 15:00
before dinner | 1/3 19:00
after work | 1/3 19:00
same time tomorrow | 2/3 15:00
before Friday | 4/3 18:00
before 5 on Friday | 5/3 17:00
after Friday | 6/3 18:00
on Monday | 8/3 18:00
this Friday | 5/3 18:00
next Friday | 12/3 18:00
next week on Tuesday | 9/3 18:00
Tuesday next week at 4 | 9/3 16:00
on sat | 6/3 18:00
sat morning | 6/3 09:00
Sunday 10am | 7/3 10:00
Friday - 5pm | 5/3 17:00
Saturday or Sunday | 6/3 18:00
by the 5th | 5/3 18:00
I'll pay on the 10th | 10/3 18:00
on the 1st of next month | 1/4 18:00
on 3/4 | 3/4 18:00
3/4 | 3/4 18:00
by 15/3 | 15/3 18:00
15.03.2027 | 15/3 18:00
2027-03-15 14:30 | 15/3 14:30
15 March at 4 | 15/3 16:00
on 5 may pay the rent | 5/5 18:00
Friday the 12th | 12/3 18:00
Fri, Mar 12, 2027 07:00 PM | 12/3 19:00
the morning of the 15th | 15/3 09:00
the Monday after 15 March | 22/3 18:00
le 15 mars 2027 | 15/3 18:00
el 15 de abril de 2027 | 15/4 18:00
day after tomorrow | 3/3 18:00
in 20 mins | 1/3 15:20
in half an hour | 1/3 15:30
in an hour and a half | 1/3 16:30
in 1 hr 15 min | 1/3 16:15
in 10-15 minutes | 1/3 15:15
within the hour | 1/3 16:00
in the next 2 hours | 1/3 17:00
give me 10 minutes | 1/3 15:10
snooze 2 hours | 1/3 17:00
2 hours | 1/3 17:00
in 2-3 days | 4/3 18:00
in a couple of days | 3/3 18:00
in a day or two | 3/3 18:00
in 2 days at 10am | 3/3 10:00
in 5 working days | 8/3 18:00
a week from Friday | 12/3 18:00
two days before 15 March | 13/3 18:00
this week | 5/3 18:00
next week | 12/3 18:00
early next week | 9/3 18:00
this weekend | 7/3 18:00
over the weekend | 7/3 18:00
by end of the month | 31/3 18:00
by month end | 31/3 18:00
mid April | 15/4 18:00
last Friday of this month | 26/3 18:00
between 4 and 6 tomorrow | 2/3 18:00
tomorrow from 2 to 4 | 2/3 14:00
I was away yesterday, will pay tomorrow | 2/3 18:00
on weekends the lift is slow, I'll call them on Tuesday | 2/3 18:00
meeting moved from Tuesday to Thursday | 4/3 18:00
remind me an hour before the meeting at 5 | 1/3 16:00
take 2 at night | 1/3 21:00
I'll come day after | 3/3 18:00
tomorrow in the first half | 2/3 09:00
eight tonight | 1/3 20:00
ten-thirty am | 2/3 10:30
20 to 5pm | 1/3 16:40
Thursday from 9a to 11a | 4/3 09:00
14th April 27 | 14/4 18:00
20 next month | 20/4 18:00
by EOY | 31/12 18:00
dinner tomorrow at 8 | 2/3 20:00
wake me at 5 tomorrow | 2/3 05:00
before the end of the month | 31/3 18:00
3 days before the 20th | 17/3 18:00
the 2nd weekend of April | 11/4 18:00
Monday (5 April) | 5/4 18:00
the week beginning March 8 | 12/3 18:00
between 4 and 22 this month | 22/3 18:00
from 5 to 6 of 22/4 | 22/4 17:00
on or after April 5 | 5/4 18:00
2 or more days later | 3/3 18:00
in two days and three hours | 3/3 18:00
25 to 6 | 1/3 17:35
June twenty second two thousand twenty seven | 22/6 18:00
second half of next week | 12/3 18:00
month end | 31/3 18:00
next month end | 30/4 18:00
9am EST tomorrow | 2/3 19:30
at 6pm UK time | 1/3 23:30
"""
HINDI = """
kal shaam 6 baje de dunga | 2/3 18:00
kal main bill 6 baje tak bhar dunga | 2/3 18:00
kal subah | 2/3 09:00
parso dopahar ko | 3/3 15:00
aaj raat | 1/3 21:00
aaj raat 12 baje | 2/3 00:00
kal raat 2 baje | 3/3 02:00
shaam tak kar dunga | 1/3 19:00
subah de dunga | 2/3 09:00
sham ko aata hu | 1/3 19:00
saade saat baje | 1/3 19:30
saade saat | 1/3 19:30
kal saade saat tak | 2/3 07:30
kal dedh baje | 2/3 13:30
kal dhai baje | 2/3 14:30
sawa paanch baje | 1/3 17:15
kal paune ek baje | 2/3 12:45
kal sawa baje | 2/3 13:15
5 bajkar 10 minute par | 1/3 17:10
5 bajne mein 10 minute | 1/3 16:50
kal do baje | 2/3 14:00
kal bhej do | 2/3 18:00
paise kal do | 2/3 18:00
kal 5 kilo chawal launga | 2/3 18:00
kal 4-5 baje | 2/3 16:00
aadhe ghante mein | 1/3 15:30
dedh ghante baad | 1/3 16:30
10 min me aata hu | 1/3 15:10
ghante bhar mein | 1/3 16:00
do din mein | 3/3 18:00
do teen din me kar dunga | 4/3 18:00
ek do din mein | 3/3 18:00
aaj se teen din baad | 4/3 18:00
ek hafte ke andar | 8/3 18:00
agle hafte | 12/3 18:00
is hafte | 5/3 18:00
agle somvar ko | 8/3 18:00
agle hafte mangalwar ko | 9/3 18:00
Sunday ko subah 10 baje | 7/3 10:00
shukravar se pehle | 4/3 18:00
5 tarikh tak | 5/3 18:00
10th ko de dunga | 10/3 18:00
agle mahine ki 5 tareekh ko | 5/4 18:00
mahine ke end tak | 31/3 18:00
is mahine ke aakhir tak | 31/3 18:00
aaj nahi kal karunga | 2/3 18:00
kal ki meeting ka agenda aaj raat bhej dunga | 1/3 21:00
kal ka kaam 5 baje se pehle | 1/3 17:00
lunch ke baad kal | 2/3 15:00
kal din mein 2 baje | 2/3 14:00
15 min mai aata hu | 1/3 15:15
15 ko de dunga | 15/3 18:00
april ke pehle hafte mein | 7/4 18:00
kal office ke baad | 2/3 19:00
paise kal subah do | 2/3 09:00
आज बाद में | 1/3 18:00
कल के दो दिन बाद | 4/3 18:00
2 din baad mein | 3/3 18:00
सुबह के 7 | 2/3 07:00
kal evening me | 2/3 19:00
कल शाम ६ बजे दे दूँगा | 2/3 18:00
परसों सुबह साढ़े सात बजे | 3/3 07:30
परसों सुबह साढे सात बजे | 3/3 07:30
कल डेढ़ बजे | 2/3 13:30
आज रात पौने दस बजे | 1/3 21:45
पांच तारीख तक | 5/3 18:00
शुक्रवार तक कर दूंगी | 5/3 18:00
अगले हफ्ते | 12/3 18:00
आधे घंटे में | 1/3 15:30
दो दिन बाद | 3/3 18:00
15 अप्रैल को | 15/4 18:00
महीने के अंत तक | 31/3 18:00
कल दोपहर 1 बजे से पहले | 2/3 13:00
"""
NO_TIME = """
I may come
I sat down
we sat on the bench
sitting in the sun
good morning
Good morning all, have a nice day
what a lovely evening
on the morning train
second floor
on the 2nd floor
on the 3rd shelf
the first one is mine
give me a second opinion
flat B-102
A-5 has no water
2 kg
1/2 kg sugar
add 3/4 cup
Rs 500
₹5.30 each
at 5 Park Road
at 12 MG Road
went up by 5 percent
by 2 votes
around 5 people
at one point
it takes 10 minutes
call 9876543210
open 24/7
I rate it 4/5
we will march ahead
the daily paper
I'll bring lunch
at the end of the day it is fine
see https://example.org/2027/03/05
31 February at 5pm
Friday the 6th
in 9999 years
I have about 5
stuck between 3rd and 4th floor
aajkal bahut garmi hai
ek baar dekh lo
mujhe do
sun lo bhai
saw a rat in the lift
abhi tak nahi aaya
मुझे दो किलो दो
"""


def rows(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


@pytest.mark.parametrize(("text", "deadline"), rows(ENGLISH) + rows(HINDI))
def test_the_deadline_is_the_one_a_neighbour_would_understand(said, text, deadline):
    found = find_time(text, said())
    due = found and found.when.due
    assert (due and f"{due.day}/{due.month} {due:%H:%M}") == deadline
    assert due.year == 2027


@pytest.mark.parametrize("text", NO_TIME.strip().splitlines())
def test_what_only_looks_like_a_time_gives_none(said, text):
    assert find_time(text, said()) is None
