UPDATE schema_format SET version = 2;
