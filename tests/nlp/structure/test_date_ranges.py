from datetime import date

import pytest

from talentgraph.career import PositionDates
from talentgraph.nlp.structure.date_ranges import detect_day_first, parse_position_dates

TODAY = date(2027, 1, 8)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("March 2019 – Aug. 2021", "2019-03", "2021-08"),
        ("Jan., 2016 – Jul., 2022", "2016-01", "2022-07"),
        ("03/2019 to 08/2021", "2019-03", "2021-08"),
        ("2015 – 2018", "2015", "2018"),
        ("Aug'2019 - Jul'2021", "2019-08", "2021-07"),
        ("Aug ‘19 – Jul ‘21", "2019-08", "2021-07"),
        ("Aug – 2019 to Jul – 2021", "2019-08", "2021-07"),
        ("Agust 2019 - Jully 2021", "2019-08", "2021-07"),
        ("août 2019 - juillet 2021", "2019-08", "2021-07"),
        ("agosto de 2019 - julio de 2021", "2019-08", "2021-07"),
        ("Aug 05,2019 - Jul 03,2021", "2019-08", "2021-07"),
        ("2019, August - 2021, July", "2019-08", "2021-07"),
        ("2019 Aug 01 - 2021 Jul 31", "2019-08", "2021-07"),
        ("2019 (Aug) to 2021 (Jul)", "2019-08", "2021-07"),
        ("2019/8/1~2021/7/31", "2019-08", "2021-07"),
        ("2019年8月 - 2021年7月", "2019-08", "2021-07"),
        ("20190801 - 20210731", "2019-08", "2021-07"),
        ("08'19 - 07'21", "2019-08", "2021-07"),
        ("08 2019 - 07 2021", "2019-08", "2021-07"),
        ("2019-08\t2021-07", "2019-08", "2021-07"),
        ("Aug 2019 (6 months)", "2019-08", "2019-08"),
        ("15-Mar-2018 to 20-Mar-2022", "2018-03", "2022-03"),
        ("3/18-11/19", "2018-03", "2019-11"),
        ("2018/03 to 2019/11", "2018-03", "2019-11"),
        ("1st March 2018 until 5 Nov 2019", "2018-03", "2019-11"),
        ("March 1, 2018 through November 5, 2019", "2018-03", "2019-11"),
        ("Mar-18 to Nov-19", "2018-03", "2019-11"),
        ("Jun 98 - Nov '02", "1998-06", "2002-11"),
        ("between 2015 and 2018", "2015", "2018"),
        ("2015-2018", "2015", "2018"),
        ("2009-12", "2009", "2012"),
        ("2018/19 - 2023/24", "2018", "2024"),
        ("2019-03 to 2021-08", "2019-03", "2021-08"),
        ("2014.4～2020.9", "2014-04", "2020-09"),
        ("08.16 / 04.21", "2016-08", "2021-04"),
        ("11.03.26 – 20.09.26", "2026-03", "2026-09"),
        ("January - December 2021", "2021-01", "2021-12"),
        ("6–11/2020", "2020-06", "2020-11"),
        ("IX 2011 – III 2020", "2011-09", "2020-03"),
        ("'19 to '21", "2019", "2021"),
        ("March 2OO7 to June 2O14", "2007-03", "2014-06"),
        ("Summer 2019", "2019", "2019"),
    ],
)
def test_closed_range_has_start_and_end(text, start, end):
    assert parse_position_dates(text, TODAY) == PositionDates(start, end)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("May 2020 – Present", "2020-05"),
        ("2019-03 – present", "2019-03"),
        ("May 2020 - still there", "2020-05"),
        ("2020 –", "2020"),
        ("since 2020", "2020"),
        ("Current", None),
    ],
)
def test_open_range_is_current(text, start):
    assert parse_position_dates(text, TODAY) == PositionDates(start, is_current=True)


@pytest.mark.parametrize("text", ["", "20XX - 20XX", "99/2019"])
def test_invalid_dates_give_an_empty_range(text):
    assert parse_position_dates(text, TODAY) == PositionDates()


@pytest.mark.parametrize(("other_date", "start"), [("25/03/2015", "2019-11"), ("03/25/2015", "2019-04")])
def test_other_dates_of_the_document_resolve_day_and_month(other_date, start):
    is_day_first = detect_day_first(f"04/11/2019 – now\n{other_date}")
    assert parse_position_dates("04/11/2019 – now", TODAY, is_day_first=is_day_first).start == start
