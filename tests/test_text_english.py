import pytest
from hypothesis import given
from hypothesis import strategies as st

from edentts.model.text.normalize import normalize

CASES = """
I have 5 dollars > I have five dollars.
1,234,567 > one million two hundred thirty-four thousand five hundred sixty-seven.
-3.14 & 50% or -.5 > minus three point one four and fifty percent or minus point five.
the 21st and the 1,000th > the twenty-first and the one thousandth.
1½ cups, 3/4 full, 2 5/8 > one and a half cups, three quarters full, two and five eighths.
open 24/7 at 120/80 > open twenty-four seven at one hundred twenty over eighty.
1234 people left in 1234 > one thousand two hundred thirty-four people left in twelve thirty-four.
the 1990s, the '70s, 1906 > the nineteen nineties, the seventies, nineteen oh six.
in 476, and in 753 B.C. too > in four seventy-six, and in seven fifty-three B C too.
Oct. 3, 1999 or 4 March > October third, nineteen ninety-nine or the fourth of March.
2031-02-08, 2/8/2031 > February eighth twenty thirty-one, February eighth twenty thirty-one.
on 28.02.2031 > on the twenty-eighth of February twenty thirty-one.
you may 2 times, the next 9th May > you may two times, the next ninth May.
At 8:00, 9:05 p.m. or 7am? > At eight o'clock, nine oh five PM or seven AM?
9:00-5:00, won 3-1 > nine o'clock to five o'clock, won three-one.
It took 2:01:30 > It took two hours one minute and thirty seconds.
It costs $49.95! > It costs forty-nine dollars ninety-five cents!
$1, £0.01 or €2.5 million > one dollar, one penny or two point five million euros.
$5-10 million, US$3k > five to ten million dollars, three thousand US dollars.
$2 billion dollars, 2,50 € > two billion dollars, two euros fifty cents.
$9/month at 60 km/h > nine dollars per month at sixty kilometers per hour.
1 ft, 8 sq ft, 4 m², a 5 kg bag > one foot, eight square feet, four square meters, a five kilogram bag.
-4°F, 3 GHz, 6'2" > minus four degrees Fahrenheit, three gigahertz, six foot two.
pp. 10-12, 1990–95, 5-10% > pages ten to twelve, nineteen ninety to ninety-five, five to ten percent.
in 1900 L. Baum paid 6s. 8d. > in nineteen hundred L. Baum paid six shillings eight pence.
for 2 - 3 L > for two to three liters.
call (415) 555-0134 > call four one five, five five five, zero one three four.
+44 20 7946 0958 > plus four four, two zero, seven nine four six, zero nine five eight.
at 1600 W Elm Ave., Reno, NV 89501 > at sixteen hundred west Elm avenue, Reno, Nevada eight nine five zero one.
room 204, Box 7712 > room two oh four, Box seven seven one two.
agent 007, B2, X4471 > agent zero zero seven, B two, X four four seven one.
Louis XIV's war, Act III, World War I > Louis the fourteenth's war, Act three, World War one.
I told Mary I had the book I MIX > I told Mary I had the book I MIX.
Dr. Who lives on Elm St. in town > doctor Who lives on Elm street in town.
on Main St. It is near St. Ives > on Main street. It is near saint Ives.
I said no. 5 left No. 9 > I said no. five left number nine.
the U.S. Navy, e.g. ships etc. Then > the U S Navy, for example ships et cetera. Then.
ann.lee@example.co.uk > ann dot lee at example dot CO dot UK.
See https://example.org/a_b. > See HTTPS colon slash slash example dot org slash a underscore b.
10² or 10⁶, 5*3=15, H₂O > ten squared or ten to the power of six, five times three equals fifteen, H two O.
C# and C++ ≥ π > C sharp and C plus plus at least pi.
Mon-Fri, or Sat., Dec. 12th > Monday to Friday, or Saturday, December twelfth.
due 5/6, on 1/2 of it > due May sixth, on one half of it.
at 14:00, done in 48:30 > at fourteen hundred, done in forty-eight thirty.
Call 911 from Apt 4 > Call nine one one from apartment four.
a $5 bill, 3/4 lb of it > a five dollar bill, three quarters pound of it.
90 mmHg, $2 per kWh > ninety millimeters of mercury, two dollars per kilowatt hour.
“Well…” — she said (*twice*) > Well, she said, twice.
"""


@pytest.mark.parametrize(("written", "spoken"), [line.split(" > ") for line in CASES.strip().splitlines()])
def test_spoken_form(written, spoken):
    assert normalize(written) == " " + spoken


PIECES = [*"0123456789$£.,:%-/ ()+'x½²°IV@", "00", "May", "pm", "th", "kg", "St", "Q", "٣", "1990"]


@given(st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join))
def test_any_text_comes_out_framed_and_without_digits(text):
    spoken = normalize(text)
    assert not any(character.isdecimal() for character in spoken)
    assert spoken == "" or (spoken[0] == " " and spoken.rstrip("'")[-1] in ".?!")


def test_a_very_long_number_is_read_digit_by_digit():
    assert normalize("7" * 5000).split() == ["seven"] * 4999 + ["seven."]
