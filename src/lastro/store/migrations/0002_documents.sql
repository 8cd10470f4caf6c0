-- No row here is ever edited, except a tenant's head. Only the postings, which can be made again, are ever deleted.

CREATE TABLE knowledge_heads (
    tenant TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    recorded_at BIGINT NOT NULL
) WITHOUT ROWID;

-- A null value takes the setting away.
CREATE TABLE knowledge_settings (
    tenant TEXT NOT NULL,
    revision BIGINT NOT NULL,
    recorded_at BIGINT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT,
    PRIMARY KEY (tenant, revision, kind, name)
) WITHOUT ROWID;

CREATE TABLE document_changes (
    tenant TEXT NOT NULL,
    position BIGINT NOT NULL,
    document TEXT NOT NULL,
    kind TEXT NOT NULL,
    version TEXT,
    valid_from BIGINT,
    valid_until BIGINT,
    card TEXT,
    path TEXT,
    details TEXT,
    first_row BIGINT,
    shape BLOB,
    revision BIGINT NOT NULL,
    recorded_at BIGINT NOT NULL,
    author TEXT NOT NULL,
    PRIMARY KEY (tenant, revision, position)
);

CREATE TABLE passages (
    tenant TEXT NOT NULL,
    number BIGINT NOT NULL,
    digest TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, number)
);

CREATE TABLE posting_segments (
    tenant TEXT NOT NULL,
    first_block BIGINT NOT NULL,
    size BIGINT NOT NULL,
    PRIMARY KEY (tenant, first_block)
) WITHOUT ROWID;

CREATE TABLE posting_blocks (
    tenant TEXT NOT NULL,
    number BIGINT NOT NULL,
    postings BLOB NOT NULL,
    PRIMARY KEY (tenant, number)
);

-- The digest is of the text that the model read, so that a new version keeps the vectors of what it did not change.
CREATE TABLE passage_vectors (
    tenant TEXT NOT NULL,
    model TEXT NOT NULL,
    number BIGINT NOT NULL,
    digest TEXT NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (tenant, model, number),
    UNIQUE (tenant, model, digest, number)
);

-- The body is a payload, since a question may name a person.
CREATE TABLE queries (
    tenant TEXT NOT NULL,
    asked_at BIGINT NOT NULL,
    id TEXT NOT NULL,
    asked_by TEXT NOT NULL,
    case_id TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, asked_at, id)
) WITHOUT ROWID;

CREATE TABLE evidence_uses (
    tenant TEXT NOT NULL,
    source TEXT NOT NULL,
    version TEXT NOT NULL,
    case_id TEXT NOT NULL,
    decision TEXT NOT NULL,
    used_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, source, version, case_id, decision)
) WITHOUT ROWID;

CREATE TABLE evidence_overturns (
    tenant TEXT NOT NULL,
    source TEXT NOT NULL,
    version TEXT NOT NULL,
    case_id TEXT NOT NULL,
    decision TEXT NOT NULL,
    recorded_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, source, version, case_id, decision)
) WITHOUT ROWID;
