-- While a duty runs, due_at is when that run is taken for dead.
CREATE TABLE duties (
    tenant TEXT NOT NULL,
    name TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    started_at BIGINT,
    finished_at BIGINT,
    outcome TEXT,
    PRIMARY KEY (tenant, name)
) WITHOUT ROWID;

-- Every event that came in, and those of Lastro's own that a flow was waiting for. All but the body and the type are
-- hashes. An erased event keeps its row without them, so that sending it again brings nothing back.
CREATE TABLE cloud_events (
    tenant TEXT NOT NULL,
    key TEXT NOT NULL,
    digest TEXT NOT NULL,
    type TEXT NOT NULL,
    thread TEXT NOT NULL,
    correlation TEXT NOT NULL,
    depth BIGINT NOT NULL,
    happened_at BIGINT NOT NULL,
    received_at BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    body TEXT,
    PRIMARY KEY (tenant, key)
);
CREATE INDEX cloud_events_in_order ON cloud_events (tenant, happened_at, key);
CREATE INDEX cloud_events_by_thread ON cloud_events (tenant, thread, received_at);

-- The cases that each event started. A row without a case is a start that is still owed.
CREATE TABLE reactions (
    tenant TEXT NOT NULL,
    event TEXT NOT NULL,
    flow TEXT NOT NULL,
    case_id TEXT NOT NULL,
    correlation TEXT NOT NULL,
    depth BIGINT NOT NULL,
    PRIMARY KEY (tenant, event, flow, case_id)
) WITHOUT ROWID;
CREATE INDEX reactions_by_case ON reactions (tenant, case_id);
CREATE INDEX reactions_by_correlation ON reactions (tenant, correlation, depth);

CREATE TABLE alert_acknowledgements (
    tenant TEXT NOT NULL,
    alert TEXT NOT NULL,
    author TEXT NOT NULL,
    note TEXT NOT NULL,
    noted_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, alert)
) WITHOUT ROWID;

CREATE TABLE knowledge_snapshots (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);

CREATE TABLE erasures (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    revision BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);
