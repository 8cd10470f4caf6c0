-- An index over demand_updates. `unstarted` is 1 from when a flow takes a demand until its case is queued.
CREATE TABLE demands (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    case_id TEXT,
    recipient TEXT NOT NULL,
    status TEXT NOT NULL,
    seq BIGINT NOT NULL,
    unstarted BIGINT NOT NULL,
    opened_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, id)
) WITHOUT ROWID;
CREATE INDEX demands_by_recipient ON demands (tenant, recipient, status, opened_at);

-- The key picks the winner of two writers. `content` is a payload's ref, and `files` are refs with spaces between them.
CREATE TABLE demand_updates (
    tenant TEXT NOT NULL,
    demand TEXT NOT NULL,
    seq BIGINT NOT NULL,
    content TEXT NOT NULL,
    files TEXT NOT NULL,
    PRIMARY KEY (tenant, demand, seq)
) WITHOUT ROWID;

-- The recipients that workers start by themselves.
CREATE TABLE demand_starts (
    tenant TEXT NOT NULL,
    recipient TEXT NOT NULL,
    flow TEXT NOT NULL,
    module TEXT NOT NULL,
    author TEXT NOT NULL,
    PRIMARY KEY (tenant, recipient)
) WITHOUT ROWID;
