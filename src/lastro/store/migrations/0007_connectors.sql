-- How each connector stands. Its declaration is among the knowledge settings.
CREATE TABLE connector_states (
    tenant TEXT NOT NULL,
    connector TEXT NOT NULL,
    busy_until BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, connector)
);

-- What each item of a source last stated, so that what it no longer states can be withdrawn.
CREATE TABLE connector_statements (
    tenant TEXT NOT NULL,
    connector TEXT NOT NULL,
    item TEXT NOT NULL,
    number BIGINT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, connector, item, number)
);
CREATE INDEX connector_statements_by_subject ON connector_statements (tenant, connector, subject);

-- Replies and items that were not ingested.
CREATE TABLE connector_asides (
    tenant TEXT NOT NULL,
    connector TEXT NOT NULL,
    id TEXT NOT NULL,
    seen_at BIGINT NOT NULL,
    cause TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, connector, id)
);
