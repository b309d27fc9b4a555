"""The engines under test: DuckDB, or those that DPUTIL_ENGINES lists. Servers stay on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote, urlencode

import ibis
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dputil import engines

NAMES = os.environ.get("DPUTIL_ENGINES", "duckdb").split(",")
PASSWORD = "hunter2 p@ss/w+rd"


class Engine:
    """Stores some columns as a table, and opens it as a user would."""

    def __init__(self, name, folder, address=None):
        self.name, self.folder, self.address, self.numbers = (
            name,
            folder,
            address,
            itertools.count(),
        )

    def load(self, columns):
        table, name = pa.table(columns), f"records{next(self.numbers)}"
        if self.name != "postgres":
            pq.write_table(table, self.folder / f"{name}.parquet")
            return engines.open_parquet(self.folder / f"{name}.parquet", self.address)
        import psycopg
        from psycopg.sql import SQL, Identifier

        types = ibis.Schema.from_pyarrow(table.schema).items()
        fields = SQL(", ").join(
            SQL("{} {}").format(Identifier(column), SQL(postgres_type(kind)))
            for column, kind in types
        )
        with psycopg.connect(self.address) as connection:
            connection.execute(SQL("CREATE TABLE {} ({})").format(Identifier(name), fields))
            with connection.cursor().copy(f"COPY {name} FROM STDIN") as copy:
                for row in zip(*table.to_pydict().values(), strict=True):
                    copy.write_row(row)
        return engines.open_table(self.address, name)


def postgres_type(kind):
    from ibis.backends.sql.datatypes import PostgresType

    return PostgresType.to_string(kind)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres(request):
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    assert found[-1], "install PostgreSQL's server"
    programs, folder, port = Path(found[-1]).parent, Path(tempfile.mkdtemp()), free_port()
    request.addfinalizer(lambda: shutil.rmtree(folder))
    (folder / "password").write_text(PASSWORD)
    user = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        command = [programs / program, "-D", folder / "data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "-U", "analyst", "--pwfile=password", "-A", "scram-sha-256", "-N", "-E", "UTF8")
    options = f"-h 127.0.0.1 -p {port} -k {folder} -F -c timezone=Asia/Tokyo"
    run("pg_ctl", "-w", "-l", folder / "log", "-o", options, "start")
    request.addfinalizer(lambda: run("pg_ctl", "-m", "immediate", "stop"))
    return f"postgresql://analyst:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/postgres"


def spark(request, folder):
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    request.addfinalizer(lambda: (session := SparkSession.getActiveSession()) and session.stop())
    settings = {
        "spark.master": "local[2]",
        "spark.sql.warehouse.dir": folder / "warehouse",
        # These only make small queries quick.
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    return f"pyspark://?{urlencode(settings)}"


@pytest.fixture(scope="session", params=[pytest.param(n, marks=pytest.mark.engine) for n in NAMES])
def engine(request, tmp_path_factory):
    name, folder = request.param, tmp_path_factory.mktemp("engine")
    starts = {"duckdb": lambda: None, "postgres": lambda: postgres(request)}
    starts["spark"] = lambda: spark(request, folder)
    return Engine(name, folder, starts[name]())


@pytest.fixture
def server(engine):
    if engine.name != "postgres":
        pytest.skip("only PostgreSQL has this")
    return engine


@pytest.fixture
def quick_engine(engine):
    """For many small cases of code that is all Python. Spark takes seconds over each."""
    if engine.name == "spark":
        pytest.skip("too slow on Spark")
    return engine
