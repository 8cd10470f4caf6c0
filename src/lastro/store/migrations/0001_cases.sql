-- Instants are microseconds since 1970. Whatever a person wrote or a role concluded lives in payloads alone.

CREATE TABLE tenants (
    tenant TEXT PRIMARY KEY,
    salt BLOB NOT NULL
);

CREATE TABLE payloads (
    tenant TEXT NOT NULL,
    ref TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (tenant, ref)
);

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    tenant TEXT NOT NULL,
    topic TEXT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE events (
    tenant TEXT NOT NULL,
    case_id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    body TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (tenant, case_id, seq)
) WITHOUT ROWID;

-- An index over the log, and the lease. While a case has a holder, wake_at is when its lease runs out.
CREATE TABLE cases (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    flow TEXT NOT NULL,
    subject TEXT,
    profile TEXT NOT NULL,
    opened_at BIGINT NOT NULL,
    status TEXT NOT NULL,
    seq BIGINT NOT NULL,
    head TEXT NOT NULL,
    superseded_by TEXT,
    holder TEXT,
    wake_at BIGINT,
    deadline BIGINT,
    PRIMARY KEY (tenant, id)
) WITHOUT ROWID;
CREATE INDEX cases_newest ON cases (tenant, opened_at);
CREATE INDEX cases_by_subject ON cases (tenant, subject) WHERE subject IS NOT NULL;
CREATE INDEX cases_due ON cases (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX cases_late ON cases (deadline) WHERE deadline IS NOT NULL;

-- One row for each outside effect that was, or may have been, done.
CREATE TABLE effects (
    tenant TEXT NOT NULL,
    key TEXT NOT NULL,
    intent TEXT NOT NULL,
    outcome TEXT,
    PRIMARY KEY (tenant, key)
) WITHOUT ROWID;

CREATE TABLE reviews (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    case_id TEXT,
    topic TEXT NOT NULL,
    version BIGINT NOT NULL,
    recipient TEXT NOT NULL,
    status TEXT NOT NULL,
    overdue BIGINT NOT NULL,
    opened_at BIGINT NOT NULL,
    question TEXT NOT NULL,
    decision TEXT,
    rank BIGINT NOT NULL DEFAULT 0, -- minus the centavos at stake, so that the queue is in ascending order
    PRIMARY KEY (tenant, id)
);
CREATE INDEX reviews_by_status ON reviews (tenant, status, opened_at);
CREATE INDEX reviews_by_case ON reviews (tenant, case_id, status, rank, opened_at, id);
CREATE UNIQUE INDEX reviews_by_topic ON reviews (tenant, topic, version);
