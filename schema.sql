-- orderd's SQLite database. internal/store/postgres.sql is its twin, and a test keeps the two alike.
--
-- The constraints here are the last line of defence: they hold with every lock switched off.
-- Times are microseconds since 1970. Money is minor units, at most 2^53-1.
-- Tables are STRICT because SQLite would otherwise turn an integer that overflows into a float.
-- AUTOINCREMENT is only on tables that lose rows, where an id could come back.

CREATE TABLE schema_format (version INTEGER NOT NULL) STRICT;
INSERT INTO schema_format VALUES (2);

