"""What an engine can't read exactly is refused, and no error or query holds what it shouldn't."""

import datetime as dt
import math
import sys
import traceback
from pathlib import Path

import ibis
import pytest

from dputil import engines, events, tables
from dputil.budget import Ledger
from dputil.engines import columns, totals

INF = math.inf


def everything_about(error):
    assert error.value.__context__ is None and error.value.__cause__ is None
    return "".join(traceback.format_exception(error.value))


def test_unreadable_columns_are_refused_by_name(engine):
    moment = dt.datetime(2026, 4, 1, 23)
    zoned = moment.replace(tzinfo=dt.UTC)
    table = engine.load({"id": [1], "zoned": [zoned], "naive": [moment], "bytes": [b"x"]})
    for student, by, domain, words in [
        ("id", "zoned", ["2026-04-01"], "'zoned' has timestamps with a time zone"),
        ("id", "naive", None, "'naive' has timestamps.*list of days"),
        ("id", "bytes", None, "'bytes' has the type binary"),
        ("bytes", "id", None, "can't be identifiers"),
        ("id", "ID", None, "has no column 'ID'"),
    ]:
        with pytest.raises(ValueError, match=words):
            events.counts(table, student, by, INF, 1, domain, unlisted="drop")


def test_too_many_spellings_are_refused_and_plain_ones_never_come_back(quick_engine, monkeypatch):
    monkeypatch.setattr(columns, "MAX_SPELLINGS", 3)
    plain, odd = [f"S{i}" for i in range(9)], [f"学生{i}" for i in range(9)]
    times = [f"2026-04-01 10:0{i}" for i in range(9)]
    table = quick_engine.load({"plain": plain, "odd": odd, "at": times, "x": list("123456789")})
    total = events.sums(table, "plain", "at", "x", (0, 9), INF, 1, ["2026-04-01"], max_rows=1)
    assert total.estimate.tolist() == [45]
    with pytest.raises(ValueError, match="'odd' has over 3 identifiers"):
        events.counts(table, "odd", "at", INF, 1, ["2026-04-01"])
    with pytest.raises(ValueError, match="'at' has over 3 different labels"):
        events.counts(table, "plain", "at", INF, 1)


def test_a_collation_that_ignores_case_is_refused(engine):
    backend = engine.load({"id": [1]}).get_backend()
    collation = {"duckdb": "NOCASE", "spark": "UTF8_LCASE", "postgres": "blind"}[engine.name]
    if engine.name == "postgres":
        options = "provider = icu, locale = 'und-u-ks-level2', deterministic = false"
        backend.raw_sql(f"CREATE COLLATION blind ({options})")
    backend.raw_sql(f"CREATE TEMPORARY VIEW blind AS SELECT 1 AS id, 'A' COLLATE {collation} AS g")
    with pytest.raises(ValueError, match="'g' has a collation"):
        events.counts(backend.table("blind"), "id", "g", INF, 1, ["a", "A"])


def test_names_and_labels_never_become_sql(engine):
    names = ['i"d` --', "g'); DROP TABLE x; --", "who", "50% \\ %s {x}"]
    labels = ["O'Brien\\", "'; SELECT 1; --", "${env:HOME}", "%s"]
    table = engine.load(dict(zip(names, [range(4), labels, labels, [1, 2, 3, 4]], strict=True)))
    found = events.sums(
        table, names[0], names[1:3], names[3], (0, 9), INF, 1, [(x, x) for x in labels], max_rows=1
    )
    assert found.estimate.tolist() == [1, 2, 3, 4]


def test_a_failed_query_quotes_no_value_anywhere(engine, capfd, caplog, recwarn):
    table = engine.load({"id": [1], "g": ["Sec" + "ret"]})
    with pytest.raises(ValueError, match="could not read the records") as error:
        events.counts(table.mutate(g=table.g.cast("int64")), "id", "g", INF, 1, [1])
    said = [*capfd.readouterr(), caplog.text, *(str(warning.message) for warning in recwarn)]
    assert "Secret" not in everything_about(error) + "".join(said)


def test_an_option_of_ibis_cuts_no_table_short(quick_engine, monkeypatch):
    monkeypatch.setattr(ibis.options.sql, "default_limit", 1)
    table = quick_engine.load({"id": [1, 2, None], "g": [1, 2, 2]})
    assert events.check(table, "id", "g", 1).rows == 3


@pytest.mark.parametrize("arrival", ["'1', 'A', '1'", "'+1', 'a', '1'", "'1', 'a', '1e0'"])
def test_a_spelling_that_arrives_midway_stops_the_release(
    quick_engine, arrival, monkeypatch, tmp_path
):
    backend, admit = quick_engine.load({"id": [1]}).get_backend(), totals._admit
    backend.raw_sql("CREATE TEMPORARY TABLE live (id TEXT, g TEXT, x TEXT)")
    backend.raw_sql("INSERT INTO live VALUES " + ", ".join(["('1', 'a', '1')"] * 50))

    def admit_and_insert(table, request):
        read = admit(table, request)
        backend.raw_sql(f"INSERT INTO live VALUES ({arrival})")
        return read

    monkeypatch.setattr(totals, "_admit", admit_and_insert)
    ledger, plan = (
        Ledger.start(tmp_path / "l", 1),
        tables.Plan({"g": ["a"], "x": (0, 1)}, 1.0, [("g", "x")], measure={("g", "x"): 1}),
    )
    with pytest.raises(ValueError, match="changed while"):
        tables.release(backend.table("live"), plan, student="id", max_rows=1, ledger=ledger)
    assert ledger.entries.empty


def test_postgresqls_own_types_of_text(server):
    backend = server.load({"id": [1]}).get_backend()
    backend.raw_sql("CREATE SCHEMA office; CREATE TYPE mood AS ENUM ('ok', 'sad')")
    backend.raw_sql("CREATE TABLE office.log (id UUID, g CHAR(5), m mood, x NUMERIC)")
    backend.raw_sql("INSERT INTO office.log VALUES (gen_random_uuid(), 'a', 'ok', 2.50)")
    table = engines.open_table(server.address, "office.log")
    found = events.sums(table, "id", ["g", "m"], "x", (0, 9), INF, 1, max_rows=1)
    assert found.estimate.to_dict() == {("a", "ok"): 2.5}


def test_a_tables_name_is_looked_up_and_never_run(engine, tmp_path):
    address = engine.address or f"duckdb://{tmp_path}/office.duckdb"
    if engine.name == "duckdb":
        backend = ibis.duckdb.connect(tmp_path / "office.duckdb")
    else:
        backend = engine.load({"id": [1]}).get_backend()
    backend.raw_sql(f"CREATE {'TEMPORARY' * (engine.name == 'spark')} VIEW kept AS SELECT 1 AS id")
    if engine.name == "duckdb":
        backend.disconnect()
    for name in ["kept; DROP VIEW kept", 'kept"; DROP VIEW kept; --', "x'; DROP VIEW kept; --.y"]:
        with pytest.raises(ValueError, match="no table of that name"):
            engines.open_table(address, name)
    assert events.counts(engines.open_table(address, "kept"), "id", "id", INF, 1).estimate[1] == 1


def test_a_password_reaches_no_message_traceback_or_output(server, capfd):
    secret, right = "hunter" + "2", server.address
    place = right.partition("@")[2]
    for address, words in [
        (f"postgresql://analyst:{secret}@{place}", "password was refused"),
        (f"postgresql://analyst:{secret}%zz@{place}", "could not connect"),
        (f"postgresql://analyst:a@{secret}@{place}", "%40"),
        (f"postgresql://analyst:a/{secret}@{place}", "%2F"),
        (f"postgres:/analyst:{secret}@{place}", "must start with"),
        (right + secret, "does not exist"),
        (f"{right}?{secret}=1", "could not connect"),
    ]:
        with pytest.raises(ValueError, match=words) as error:
            engines.open_table(address, "records")
        assert secret not in everything_about(error)
    table = server.load({"id": [1]})
    result = events.counts(table, "id", "id", 1.0, 1, [1])
    shown = f"{table!r} {table.get_backend()!r} {result.guarantee!r} {result.attrs}"
    assert secret not in shown + "".join(capfd.readouterr())


@pytest.mark.parametrize(
    "text",
    [
        'id,g\n1,"a"\n2,b\n',
        "\ufeffid;g\r\n1;a\r\n\r\n;\r\n2;b",
        "id\tg\n01\t A\n2\tB\n",
        ',id , g,"a;b;c;d;e"\n0,1,a,"x\n""y"\n1,2,b,\n',
    ],
)
def test_a_csv_file_as_people_save_it(text, tmp_path):
    path = tmp_path / "it's [1]*.csv"
    path.write_bytes(text.encode())
    (tmp_path / "it's 1.csv").write_text("id,g\n3,a\n")
    found = events.counts(engines.open_csv(path), "id", "g", INF, 1, ["a", "b"])
    assert found.estimate.tolist() == [1, 1]


@pytest.mark.parametrize(
    "data, words",
    [
        (b"Our log,\nid,g\n1,a\n", "title"),
        (b"", "headings"),
        (b"id,g,G\n1,a,b\n", "all different"),
        ("id,g\n1,a\n".encode("utf-16"), "UTF-8"),
        (b"id,g\n1,Secr\xe9t\n", "UTF-8"),
        (b"id,g\n1,a\n2,Secret,3\n", "too many or too few cells"),
        (b'id,g\n1,"Secret\n2,a\n', "stray quote"),
    ],
)
def test_a_bad_csv_file_gets_its_cause(data, words, tmp_path):
    (tmp_path / "log.csv").write_bytes(data)
    with pytest.raises(ValueError, match=words) as error:
        events.counts(engines.open_csv(tmp_path / "log.csv"), "id", "g", INF, 1)
    assert "Secr" not in everything_about(error)


def test_a_folder_of_parquet_keeps_its_labels_as_text(engine, tmp_path):
    for number, name in enumerate(["01", "1"]):
        (folder := tmp_path / "log [a]" / f"g={name}").mkdir(parents=True)
        ibis.memtable({"id": [number]}).to_pandas().to_parquet(folder / "part.parquet")
    table = engines.open_parquet(folder.parent, engine.address if engine.name == "spark" else None)
    assert events.counts(table, "id", "g", INF, 1, ["01", "1"]).estimate.tolist() == [1, 1]


def test_duckdb_installs_nothing_and_spills_to_a_private_folder(tmp_path):
    (tmp_path / "log.csv").write_text("id,g\n")
    settings = engines.open_csv(tmp_path / "log.csv").get_backend().settings
    assert settings["autoinstall_known_extensions"] == "false"
    assert Path(settings["temp_directory"]).stat().st_mode & 0o077 == 0


def test_without_the_extra_opening_names_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "ibis", None)
    with pytest.raises(ImportError, match=r"dputil\[engines\]"):
        engines.open_parquet(tmp_path)


def test_an_engine_that_is_not_tested_is_refused():
    table = ibis.sqlite.connect().create_table("log", schema={"id": "int64"})
    with pytest.raises(ValueError, match="not on sqlite"):
        events.counts(table, "id", "id", INF, 1)


def test_names_that_an_engine_would_mistake_are_refused(engine):
    table = engine.load({"id": [1], "g": [2]})
    with pytest.raises(ValueError, match="only in case"):
        events.counts(table.rename(ID="g"), "id", "ID", INF, 1)
    if engine.name == "spark":
        with pytest.raises(ValueError, match="for a variable"):
            events.counts(table.rename({"${g}": "g"}), "id", "${g}", INF, 1)
