-- Tokens, sessions and sign-in links. Only the hash of a secret is kept. A session or a link has no roles of its own.
CREATE TABLE credentials (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    roles TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    revoked_at BIGINT,
    PRIMARY KEY (tenant, id)
);

-- A name is unique across tenants, so that signing in never asks for one.
CREATE TABLE users (
    tenant TEXT NOT NULL,
    name TEXT NOT NULL PRIMARY KEY,
    roles TEXT NOT NULL,
    email TEXT,
    language TEXT NOT NULL,
    disabled BIGINT NOT NULL,
    password TEXT
);

-- What a webhook or a mailbox was told, or is yet to be told. A row is settled once it has no due_at.
CREATE TABLE notices (
    tenant TEXT NOT NULL,
    channel TEXT NOT NULL,
    id TEXT NOT NULL,
    body TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    due_at BIGINT,
    error TEXT,
    PRIMARY KEY (tenant, channel, id)
);
CREATE INDEX notices_due ON notices (tenant, channel, due_at) WHERE due_at IS NOT NULL;

-- The last revision of knowledge that each webhook was told of.
CREATE TABLE notice_marks (
    tenant TEXT NOT NULL,
    channel TEXT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (tenant, channel)
);
