"""What a PySpark user does with spatial columns. Through Spark Connect: clients.py URL REPORT."""

import io
import json
import struct
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import Geography, GeographyType, Geometry, GeometryType, StructField, StructType


def point(x, y):
    return struct.pack("<BIdd", 1, 1, x, y)


def text(value):
    return "%s %d %s" % (type(value).__name__, value.getSrid(), struct.unpack("<dd", bytes(value.getBytes())[5:]))


def places(spark):
    rows = [(Geometry.fromWKB(point(x, 4), 3857), Geography.fromWKB(point(x, 50), 4326)) for x in (3, 3, 30)]
    return spark.createDataFrame(rows, StructType([StructField("g", GeometryType(3857)), StructField("site", GeographyType(4326))]))


def dataframe(spark):
    frame = places(spark).cache()
    near = F.call_function("st_boxesintersect", frame.g, F.expr("ST_MakeEnvelope(0, 0, 10, 10, 3857)"))
    [row] = frame.where(near).groupBy(frame.g).agg(F.count("*"), F.call_function("st_extent", "site")).collect()
    return "%s, %d, %s" % (text(row[0]), row[1], tuple(row[2]))


def casts(spark):
    frame = places(spark).select(F.col("g").cast("binary").cast(GeographyType(4326)).alias("site")).distinct()
    return ", ".join(sorted(text(row.site) for row in frame.collect()))


def python_udf(spark, arrow=False):
    def north(g):
        x, y = struct.unpack("<dd", bytes(g.getBytes())[5:])
        return Geometry.fromWKB(struct.pack("<BIdd", 1, 1, x, y + 1), g.getSrid())

    return text(places(spark).select(F.udf(north, GeometryType(3857), useArrow=arrow)("g")).first()[0])


def arrow_udf(spark):
    return python_udf(spark, arrow=True)


def pandas_udf(spark):
    @F.pandas_udf("binary")
    def wkb(g: pd.DataFrame) -> pd.Series:
        return g["wkb"].where(g["srid"] == 3857)

    return text(places(spark).select(wkb("g").cast(GeometryType(0))).first()[0])


def show(spark):
    with redirect_stdout(io.StringIO()) as printed:
        places(spark).show(1, truncate=False)
    return printed.getvalue().splitlines()[3]


def to_pandas(spark):
    frame = places(spark).toPandas()
    return "%s, %s" % (text(frame.g[2]), text(frame.site[2]))


def to_arrow(spark):
    value = places(spark).toArrow().column("g")[2].as_py()
    return "%d %s" % (value["srid"], struct.unpack("<dd", value["wkb"][5:]))


def error(spark):
    try:
        spark.sql("CREATE TABLE anything (g GEOMETRY(ANY))")
    except Exception as e:
        return "%s %s" % (type(e).__name__, e.getCondition())


def report(spark, file):
    results = {}
    for check in (dataframe, casts, python_udf, arrow_udf, pandas_udf, to_pandas, to_arrow, show, error):
        try:
            results[check.__name__] = check(spark)
        except Exception as e:
            results[check.__name__] = "failed: %s" % str(e)[:2000]
    draft = file.with_suffix(".draft")
    draft.write_text(json.dumps(results))
    draft.rename(file)


if __name__ == "__main__":
    report(SparkSession.builder.remote(sys.argv[1]).getOrCreate(), Path(sys.argv[2]))
