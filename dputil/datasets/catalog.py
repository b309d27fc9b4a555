"""The data sets: where each is published, and what its file must hold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from dputil.datasets.columns import Choice, Column, Text, Whole


@dataclass(frozen=True)
class Source:
    """The address of a zip archive or of the file itself, and its checksum if that is known."""

    url: str
    sha256: str | None = None


@dataclass(frozen=True)
class Pack:
    """The book's own copy of a data set whose license allows one: its name, and its credit."""

    file: str
    title: str
    authors: str
    doi: str
    license: str = "CC BY 4.0, https://creativecommons.org/licenses/by/4.0/"


@dataclass(frozen=True)
class DataSet:
    """One file inside a publisher's zip archive.

    ``columns`` go by their snake_case names, which match the file's up to case and punctuation.
    With ``leading_rows`` the publisher's file is longer than ``rows``, and the rest goes unread.
    ``mirrors`` are the places to try after the publisher's ``url``.
    """

    file: str
    url: str
    rows: int
    columns: Mapping[str, Column]
    sheet: str | None = None
    leading_rows: bool = False
    archive_sha256: str | None = None
    mirrors: tuple[Source, ...] = ()
    pack: Pack | None = None


def family(data_set: DataSet) -> list[DataSet]:
    """Return a data set and the others in its archive, whose rows refer to each other."""
    others = [item for item in DATA_SETS if item.url == data_set.url and item.file != data_set.file]
    return [data_set, *others]


def _each(names: str, column: Column) -> dict[str, Column]:
    return dict.fromkeys(names.split(), column)


_KAGGLE = "https://www.kaggle.com/api/v1/datasets/download"
_UCI = "https://archive.ics.uci.edu"

EXAM_SCORES = DataSet(
    "StudentsPerformance.csv",
    f"{_KAGGLE}/spscientist/students-performance-in-exams",
    1_000,
    {
        "gender": Choice(["male", "female"], loading=0.3),
        "race_ethnicity": Choice([f"group {letter}" for letter in "ABCDE"]),
        "parental_level_of_education": Choice(
            ["some high school", "high school", "some college"]
            + ["associate's degree", "bachelor's degree", "master's degree"],
            loading=0.2,
        ),
        "lunch": Choice(["free/reduced", "standard"], [1, 2], loading=0.4),
        "test_preparation_course": Choice(["none", "completed"], [2, 1], loading=0.3),
        "math_score": Whole(0, 100, 66, 15, loading=0.85),
        **_each("reading_score writing_score", Whole(0, 100, 69, 15, loading=0.95)),
    },
    # Its license is not known, so the book makes no copy. This one is a third party's.
    mirrors=(
        Source(
            "https://raw.githubusercontent.com/rashida048/Datasets/"
            "06a929d4d33508dfe01a01583b5fb6238707d2dc/StudentsPerformance.csv",
            "6ba534ef45b180c7fe8a1f681f2e9dc33924a9593243df221dac002c90b11cc1",
        ),
    ),
)

_COUNTRIES = "Egypt Iran Iraq Jordan Lybia Morocco Palestine SaudiArabia Syria Tunis USA lebanon"
_TOPICS = "Arabic Biology Chemistry English French Geology History IT Math Quran Science Spanish"

LMS_ACTIVITY = DataSet(
    "xAPI-Edu-Data.csv",
    f"{_KAGGLE}/aljarah/xAPI-Edu-Data?datasetVersionNumber=6",
    480,
    {
        "gender": Choice(["M", "F"], [2, 1], loading=0.3),
        "nationality": Choice(["KW", "venzuela", *_COUNTRIES.split()]),
        "place_of_birth": Choice(["KuwaIT", "venzuela", *_COUNTRIES.split()]),
        "stage_id": Choice(["lowerlevel", "MiddleSchool", "HighSchool"], [4, 5, 1]),
        "grade_id": Choice([f"G-{grade:02}" for grade in (2, *range(4, 13))]),
        "section_id": Choice(["A", "B", "C"], [6, 3, 1]),
        "topic": Choice(_TOPICS.split()),
        "semester": Choice(["F", "S"]),
        "relation": Choice(["Father", "Mum"], [3, 2], loading=0.5),
        **_each("raised_hands visited_resources", Whole(0, 100, 50, 30, loading=0.8)),
        **_each("announcements_view discussion", Whole(0, 100, 40, 27, loading=0.5)),
        "parent_answering_survey": Choice(["No", "Yes"], loading=0.5),
        "parent_school_satisfaction": Choice(["Bad", "Good"], [2, 3], loading=0.4),
        "student_absence_days": Choice(["Above-7", "Under-7"], [2, 3], loading=0.8),
        "class": Choice(["L", "M", "H"], [3, 4, 3], loading=0.95),
    },
    pack=Pack(
        "xapi.zip",
        "xAPI-Edu-Data",
        "Amrieh, Hamtini and Aljarah (2016)",
        "10.14257/ijdta.2016.9.8.13",
        "CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/",
    ),
)

_ENGINEERING_FAMILY = "edu_father edu_mother occ_father occ_mother stratum sisben people_house"
_ENGINEERING_HOME = "internet tv computer washing_mch mic_oven car dvd fresh phone mobile"

ENGINEERING_STUDENTS = DataSet(
    "data_academic_performance.xlsx",
    "https://data.mendeley.com/public-api/zip/83tcx8psxv/download/1",
    12_411,
    {
        "cod_s11": Text(10**12),
        "gender": Choice(["F", "M"], [41, 59], loading=0.4),
        **_each(_ENGINEERING_FAMILY, Text(8, loading=0.3)),
        **_each(_ENGINEERING_HOME, Choice(["No", "Yes"], [1, 3], loading=0.3)),
        "revenue": Text(8, loading=0.3),
        "job": Text(4),
        "school_name": Text(3_700),
        "school_nat": Choice(["PUBLIC", "PRIVATE"], loading=0.4),
        "school_type": Choice(["TECHNICAL", "TECHNICAL/ACADEMIC", "ACADEMIC", "Not apply"]),
        **_each("mat_s11 cr_s11 cc_s11 bio_s11 eng_s11", Whole(0, 100, 62, 11, loading=0.8)),
        "cod_spro": Text(10**12),
        "university": Text(134),
        "academic_program": Text(21),
        **_each("qr_pro cr_pro cc_pro eng_pro wc_pro", Whole(0, 100, 64, 27, loading=0.7)),
        "fep_pro": Whole(0, 300, 145, 40, loading=0.4),
        "g_sc": Whole(0, 300, 163, 23, loading=0.9),
        "percentile": Whole(1, 100, 68, 26, loading=0.9),
        "2nd_decile": Whole(1, 5, 4, 1, loading=0.9),
        "quartile": Whole(1, 4, 3, 1, loading=0.9),
        **_each("sel sel_ihe", Whole(1, 4, 2.5, 1, loading=0.4)),
    },
    sheet="SABER11_SABERPRO",
    pack=Pack(
        "engineering.zip",
        "Academic performance of engineering students",
        "Delahoz-Dominguez, Zuluaga and Fontalvo-Herrera (2020)",
        "10.1016/j.dib.2020.105537",
    ),
)


def _oulad(file: str, rows: int, columns: dict[str, Column], leading_rows: bool = False) -> DataSet:
    return DataSet(
        file,
        "https://ndownloader.figshare.com/files/8606371",
        rows,
        columns,
        leading_rows=leading_rows,
        archive_sha256="90dda45037939953f979072fa70a809ebe07e90ec783c408762af7698a3825ec",
        mirrors=(
            Source("https://schools.stem.open.ac.uk/cdn/files/anonymisedData.zip"),
            Source(f"{_UCI}/static/public/349/open+university+learning+analytics+dataset.zip"),
        ),
        pack=Pack(
            "oulad.zip",
            "Open University Learning Analytics Dataset",
            "Kuzilek, Hlosta and Zdrahal (2017)",
            "10.1038/sdata.2017.171",
        ),
    )


_COURSE: dict[str, Column] = {
    "code_module": Choice([letter * 3 for letter in "ABCDEFG"], [2, 24, 14, 19, 9, 24, 8]),
    "code_presentation": Choice(["2013B", "2013J", "2014B", "2014J"]),
}
_IDENTIFIER = Whole(1, 3_000_000, 1_500_000, 400_000)
_ENGLISH_REGIONS = ["East Anglian", "East Midlands", "London", "North", "North Western", "South"]
_ENGLISH_REGIONS += ["South East", "South West", "West Midlands", "Yorkshire"]

OULAD_STUDENTS = _oulad(
    "studentInfo.csv",
    32_593,
    {
        **_COURSE,
        "id_student": _IDENTIFIER,
        "gender": Choice(["M", "F"], [55, 45]),
        "region": Choice(
            ["Ireland", "Scotland", "Wales", *(f"{name} Region" for name in _ENGLISH_REGIONS)]
        ),
        "highest_education": Choice(
            ["No Formal quals", "Lower Than A Level", "A Level or Equivalent"]
            + ["HE Qualification", "Post Graduate Qualification"],
            [1, 40, 43, 15, 1],
            loading=0.4,
        ),
        # The publisher's second band lacks its percent sign.
        "imd_band": Choice(
            ["0-10%", "10-20", *(f"{low}-{low + 10}%" for low in range(20, 100, 10))],
            loading=0.3,
            optional=True,
        ),
        "age_band": Choice(["0-35", "35-55", "55<="], [70, 29, 1], loading=0.2),
        "num_of_prev_attempts": Whole(0, 6, -0.6, 1, loading=-0.3),
        "studied_credits": Whole(30, 655, 75, 35, loading=-0.2),
        "disability": Choice(["Y", "N"], [1, 9], loading=0.2),
        "final_result": Choice(
            ["Withdrawn", "Fail", "Pass", "Distinction"], [31, 22, 38, 9], loading=0.7
        ),
    },
)

OULAD_REGISTRATIONS = _oulad(
    "studentRegistration.csv",
    32_593,
    {
        **_COURSE,
        "id_student": _IDENTIFIER,
        "date_registration": Whole(-322, -1, -69, 49, optional=True),
        "date_unregistration": Whole(-365, 240, 50, 82, optional=True),
    },
)

_ACTIVITIES = "resource subpage oucontent url forumng quiz page oucollaborate questionnaire ouwiki"
_ACTIVITIES += " dataplus externalquiz homepage glossary ouelluminate dualpane repeatactivity"
_ACTIVITIES += " htmlactivity sharedsubpage folder"

VLE_MATERIALS = _oulad(
    "vle.csv",
    6_364,
    {
        "id_site": _IDENTIFIER,
        **_COURSE,
        "activity_type": Choice(_ACTIVITIES.split(), [1 / rank for rank in range(1, 21)]),
        **_each("week_from week_to", Whole(0, 29, 15, 9, loading=1, optional=True)),
    },
)

VLE_CLICKS = _oulad(
    "studentVle.csv",
    350_298,
    {
        "code_module": Choice(["AAA"]),
        "code_presentation": Choice(["2013J", "2014J"]),
        **_each("id_student id_site", _IDENTIFIER),
        "date": Whole(-25, 269, 100, 80),
        "sum_click": Whole(1, 1_000, 2, 5),
    },
    leading_rows=True,
)

_YES_OR_NO = Choice(["no", "yes"])
_JOBS = Choice(["at_home", "other", "services", "health", "teacher"], loading=0.2)

PORTUGUESE_GRADES = DataSet(
    "student-por.csv",
    f"{_UCI}/static/public/320/student+performance.zip",
    649,
    {
        "school": Choice(["MS", "GP"], [1, 2], loading=0.3),
        "sex": Choice(["M", "F"], [2, 3], loading=0.2),
        "age": Whole(15, 22, 16.7, 1.2),
        "address": Choice(["R", "U"], [3, 7], loading=0.2),
        "famsize": Choice(["GT3", "LE3"], [7, 3]),
        "pstatus": Choice(["T", "A"], [9, 1]),
        **_each("medu fedu", Whole(0, 4, 2.4, 1.1, loading=0.3)),
        **_each("mjob fjob", _JOBS),
        "reason": Choice(["course", "home", "reputation", "other"], [4, 2, 2, 1]),
        "guardian": Choice(["mother", "father", "other"], [7, 2, 1]),
        "traveltime": Whole(1, 4, 1.5, 0.8),
        "studytime": Whole(1, 4, 1.9, 0.8, loading=0.3),
        "failures": Whole(0, 3, -0.7, 1.2, loading=-0.5),
        **_each("schoolsup famsup paid activities nursery higher internet romantic", _YES_OR_NO),
        **_each("famrel freetime goout", Whole(1, 5, 3.4, 1.1)),
        **_each("dalc walc", Whole(1, 5, 1.8, 1.2, loading=-0.2)),
        "health": Whole(1, 5, 3.5, 1.4),
        "absences": Whole(0, 93, 3, 5, loading=-0.1),
        **_each("g1 g2 g3", Whole(0, 20, 11.6, 3, loading=0.93)),
    },
    mirrors=(Source(f"{_UCI}/ml/machine-learning-databases/00320/student.zip"),),
    pack=Pack("portuguese.zip", "UCI Student Performance", "Cortez and Silva", "10.24432/C5TG7T"),
)

DATA_SETS = (
    EXAM_SCORES,
    LMS_ACTIVITY,
    ENGINEERING_STUDENTS,
    OULAD_STUDENTS,
    OULAD_REGISTRATIONS,
    VLE_MATERIALS,
    VLE_CLICKS,
    PORTUGUESE_GRADES,
)
