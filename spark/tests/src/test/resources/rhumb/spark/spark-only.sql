-- What only Spark's SQL can say, in the format of cases.sql. docs/spark.md rests on the last part.

let A = X'010100000000000000000008400000000000001040'
let B = X'01010000000000000000002A400000000000404A40'
CREATE TEMPORARY VIEW pins AS SELECT id, IF(id < 2, $A, IF(id = 2, $B, NULL))::GEOMETRY(4326) AS g FROM range(4)

-- Every way to compare
SELECT a.id, b.id FROM pins a JOIN pins b USING (g) WHERE a.id < b.id => 0 | 1
SELECT /*+ MERGE(a) */ count(*) FROM pins a JOIN pins b ON a.g <=> b.g => 6
SELECT id FROM pins WHERE g IN (SELECT g FROM pins WHERE id = 0) => 0 ; 1
SELECT id FROM pins a WHERE EXISTS (SELECT 1 FROM pins b WHERE b.g = a.g AND b.id > a.id) => 0
SELECT id FROM pins WHERE NULLIF(g, $A::GEOMETRY(4326)) IS NOT NULL => 2
SELECT g FROM pins UNION SELECT $B::GEOMETRY(0) => SRID=4326;010100000000000000000008400000000000001040 ; SRID=4326;01010000000000000000002A400000000000404A40 ; SRID=0;01010000000000000000002A400000000000404A40 ; NULL
SELECT count(*) FROM (SELECT g FROM pins INTERSECT SELECT g FROM pins WHERE id <> 2) => 2
SELECT count(*) FROM (SELECT g FROM pins EXCEPT ALL SELECT g FROM pins WHERE id = 0) => 3
SELECT ST_Box2D(g).xmin, count(*) FROM pins GROUP BY g HAVING ST_SRID(g) = 4326 ORDER BY ST_Box2D(g).ymin => 3 | 2 ; 13 | 1
SELECT count(*) FROM pins GROUP BY ROLLUP (g) => 2 ; 1 ; 1 ; 4
SELECT ST_SRID(s.shapes[0]), n FROM (SELECT named_struct('shapes', array(g)) AS s, count(*) AS n FROM pins GROUP BY 1) => 4326 | 2 ; 4326 | 1 ; NULL | 1
SELECT size(collect_set(g)), typeof(collect_set(g)), ST_Extent(DISTINCT g).xmax FROM pins => 2 | array<geometry(4326)> | 13
SELECT id, count(*) OVER (PARTITION BY g), (ST_Extent(g) OVER (ORDER BY id)).xmax FROM pins => 0 | 2 | 3 ; 1 | 2 | 3 ; 2 | 1 | 13 ; 3 | 1 | 13
SELECT count(*) FROM (SELECT g FROM pins GROUP BY g) a JOIN (SELECT DISTINCT g FROM pins) b ON a.g = b.g WHERE ST_SRID(a.g) > 0 => 2
WITH d AS (SELECT g, count(*) AS n FROM pins GROUP BY g) SELECT a.n FROM d a JOIN d b ON a.g = b.g => 2 ; 1
SELECT ST_Extent(g).xmin FROM (SELECT /*+ REPARTITION(3, g) */ g FROM pins) => 3

SELECT TRY_CAST(X'0101' AS GEOMETRY(0)), TRY_CAST($A::GEOMETRY(ANY) AS GEOMETRY(4326)) => NULL | NULL
CREATE TABLE nested (s STRUCT<shapes: ARRAY<GEOMETRY(ANY)>>) => ! | UNSUPPORTED_DATATYPE
CREATE TABLE grown (id INT)
ALTER TABLE grown ADD COLUMN g GEOGRAPHY(ANY) => ! | UNSUPPORTED_DATATYPE

-- Interpreted, and with the code of a whole stage generated
SET spark.sql.codegen.factoryMode = NO_CODEGEN
SELECT count(*) FROM pins WHERE ST_BoxesIntersect(g, ST_MakeEnvelope(0, 0, 5, 5, 4326)) GROUP BY g => 2
SET spark.sql.codegen.factoryMode = CODEGEN_ONLY
SET spark.sql.codegen.wholeStage = true
SET spark.sql.codegen.fallback = false
SELECT ST_Box2D(g).ymax, count(*) FROM pins WHERE ST_BoxesIntersect(g, ST_MakeEnvelope(0, 0, id + 3, 5, 4326)) GROUP BY g => 4 | 2
SET spark.sql.codegen.wholeStage = false

-- The cache
CACHE TABLE kept AS SELECT id, g, g::BINARY::GEOGRAPHY(4326) AS globe, IF(id = 0, $B::GEOMETRY(0), g) AS mixed, named_struct('shapes', array(g), 'named', map('k', g)) AS s FROM pins
SELECT g, globe, typeof(globe) FROM kept WHERE id > 1 => SRID=4326;01010000000000000000002A400000000000404A40 | SRID=4326;01010000000000000000002A400000000000404A40 | geography(4326) ; NULL | NULL | geography(4326)
SELECT ST_SRID(mixed), ST_Box2D(s.shapes[0]).xmin, ST_Box2D(s.named['k']).ymin FROM kept WHERE g IS NOT NULL => 0 | 3 | 4 ; 4326 | 3 | 4 ; 4326 | 13 | 52.5
SELECT id FROM kept WHERE g IS NULL OR g = $B::GEOMETRY(4326) => 2 ; 3
SELECT sum(id) FROM kept => 6
SELECT count(*) FROM (SELECT DISTINCT s FROM (SELECT named_struct('shapes', s.shapes) AS s FROM kept)) => 3
SET spark.sql.codegen.wholeStage = true
SELECT count(*) FROM kept WHERE ST_BoxesIntersect(g, ST_MakeEnvelope(0, 0, 5, 5, 4326)) GROUP BY g => 2
SET spark.sql.codegen.wholeStage = false
CLEAR CACHE

-- What a spatial column still cannot do
SELECT id FROM pins ORDER BY g => ! | DATATYPE_MISMATCH
SELECT array_contains(array(g), g) FROM pins => ! | DATATYPE_MISMATCH
CREATE TABLE spark_catalog.default.as_json USING json AS SELECT * FROM pins => ! | UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE
CREATE TABLE spark_catalog.default.as_csv USING csv AS SELECT * FROM pins => ! | UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE
CREATE TABLE spark_catalog.default.as_orc USING orc AS SELECT * FROM pins => ! | UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE
CREATE TABLE spark_catalog.default.as_parquet USING parquet AS SELECT * FROM pins
  spark-4.1 => ! | UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE
CREATE TABLE spark_catalog.default.as_wkb USING orc AS SELECT id, g::BINARY FROM pins
SELECT count(DISTINCT g::GEOMETRY(4326)) FROM spark_catalog.default.as_wkb => 2
