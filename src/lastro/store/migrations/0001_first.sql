-- Instants are microseconds since 1970. Whatever a person wrote or a role concluded lives in payloads alone.
-- Every list is read in the order of an index, whatever its filters, from the key at which the last page ended.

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

-- An id is never used twice, or a slow handler could remove newer news in place of its own.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant TEXT NOT NULL,
    topic TEXT NOT NULL,
    body TEXT NOT NULL
);

-- With a rowid, cases at once append to the same page. Rows this long, kept in key order, would often split pages.
CREATE TABLE events (
    tenant TEXT NOT NULL,
    case_id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    body TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (tenant, case_id, seq)
);

-- An index over the log, and the lease. While a case has a holder, wake_at is when its lease runs out.
-- `note` is the ref of the note with which it was opened, and is empty once its content is erased.
CREATE TABLE cases (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    flow TEXT NOT NULL,
    intake_key TEXT,
    note TEXT NOT NULL,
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
CREATE INDEX cases_due ON cases (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX cases_late ON cases (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX cases_newest ON cases (tenant, opened_at, id);
CREATE INDEX cases_by_status ON cases (tenant, status, opened_at, id);
CREATE INDEX cases_by_flow ON cases (tenant, flow, opened_at, id);
CREATE INDEX cases_by_flow_and_status ON cases (tenant, flow, status, opened_at, id);
-- With no statistics, SQLite would rather walk the tenant's cases than use an index that lacks these columns.
CREATE INDEX cases_by_intake_key ON cases (tenant, intake_key, superseded_by, opened_at) WHERE intake_key IS NOT NULL;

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
    audience TEXT NOT NULL DEFAULT '', -- the access roles with which its case reads, then | and its flow
    PRIMARY KEY (tenant, id)
);
CREATE INDEX reviews_by_case ON reviews (tenant, case_id, status, rank, opened_at, id);
CREATE UNIQUE INDEX reviews_by_topic ON reviews (tenant, topic, version);
CREATE INDEX reviews_by_status ON reviews (tenant, status, rank, opened_at, id);
CREATE INDEX reviews_by_recipient ON reviews (tenant, recipient, status, rank, opened_at, id);
-- So that the few reviews that someone may see are found among many.
CREATE INDEX reviews_by_audience ON reviews (tenant, status, audience, rank, opened_at, id);
CREATE INDEX reviews_by_audience_and_recipient ON reviews (tenant, status, audience, recipient, rank, opened_at, id);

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

-- No row here is edited, except to close an alert. Sources and policies are in knowledge_settings.
-- Whatever may name a person hangs from a subject or from a line, and is found by an index. fact_writes names none.

CREATE TABLE fact_writes (
    tenant TEXT NOT NULL,
    revision BIGINT NOT NULL,
    recorded_at BIGINT NOT NULL,
    author TEXT NOT NULL,
    causation TEXT,
    correlation TEXT,
    depth BIGINT NOT NULL,
    last_line BIGINT NOT NULL,
    last_statement BIGINT NOT NULL,
    PRIMARY KEY (tenant, revision)
) WITHOUT ROWID;

-- A line is what one source says of one thing over time. Only statements of the same line replace each other.
-- The lane is empty for a single value, and is the other end for a relationship.
CREATE TABLE fact_lines (
    tenant TEXT NOT NULL,
    subject TEXT NOT NULL,
    predicate TEXT NOT NULL,
    source TEXT NOT NULL,
    lane TEXT NOT NULL,
    line BIGINT NOT NULL,
    PRIMARY KEY (tenant, subject, predicate, source, lane)
) WITHOUT ROWID;
CREATE UNIQUE INDEX fact_lines_by_number ON fact_lines (line, tenant);
CREATE INDEX fact_lines_by_predicate ON fact_lines (tenant, predicate, subject);
CREATE INDEX fact_lines_inward ON fact_lines (lane, tenant, subject, line) WHERE lane <> '';

-- A record is a version of a line. It has one statement more for each time that its source confirmed it.
-- A null object withdraws what the line said of that period. `mention` is an object that is a semantic id.
-- `twin` is a checksum of the line and of what is said, to find the same thing said before.
CREATE TABLE fact_statements (
    tenant TEXT NOT NULL,
    number BIGINT NOT NULL,
    line BIGINT NOT NULL,
    version BIGINT NOT NULL,
    said_at BIGINT NOT NULL,
    twin BIGINT NOT NULL,
    type TEXT NOT NULL,
    object TEXT,
    mention TEXT,
    valid_from BIGINT NOT NULL,
    valid_until BIGINT NOT NULL,
    observed_at BIGINT,
    revision BIGINT NOT NULL,
    recorded_at BIGINT NOT NULL,
    file TEXT,
    upload TEXT NOT NULL,
    place BIGINT NOT NULL,
    quote TEXT NOT NULL,
    details TEXT
);
CREATE UNIQUE INDEX fact_statements_by_number ON fact_statements (number, tenant);
CREATE INDEX fact_statements_in_order
    ON fact_statements (line, tenant, said_at, number, valid_from, valid_until, recorded_at);
CREATE INDEX fact_statements_by_version ON fact_statements (line, tenant, version);
CREATE INDEX fact_statements_by_twin ON fact_statements (twin, tenant, number);
CREATE INDEX fact_statements_by_mention ON fact_statements (mention, tenant) WHERE mention IS NOT NULL;
CREATE INDEX fact_statements_ending ON fact_statements (tenant, valid_until)
    WHERE valid_until > recorded_at AND valid_until < 4611686018427387904;

-- What was done to a record afterwards. Version 0 is the whole line.
CREATE TABLE fact_marks (
    tenant TEXT NOT NULL,
    line BIGINT NOT NULL,
    version BIGINT NOT NULL,
    kind TEXT NOT NULL,
    revision BIGINT NOT NULL,
    recorded_at BIGINT NOT NULL,
    author TEXT NOT NULL,
    ends_at BIGINT,
    details TEXT NOT NULL,
    PRIMARY KEY (tenant, line, version, kind, revision)
) WITHOUT ROWID;
CREATE INDEX fact_marks_by_revision ON fact_marks (revision, tenant);
CREATE INDEX fact_marks_by_kind ON fact_marks (kind, tenant, ends_at);

-- The subjects worth reading for a word, a name, a code or a kind. What a reader may see is decided on reading them.
CREATE TABLE fact_words (
    tenant TEXT NOT NULL,
    word TEXT NOT NULL,
    subject TEXT NOT NULL,
    PRIMARY KEY (tenant, word, subject)
) WITHOUT ROWID;
CREATE INDEX fact_words_by_subject ON fact_words (subject, tenant);

-- Where sources have ever disagreed.
CREATE TABLE fact_disputes (
    tenant TEXT NOT NULL,
    subject TEXT NOT NULL,
    predicate TEXT NOT NULL,
    PRIMARY KEY (tenant, subject, predicate)
) WITHOUT ROWID;

-- The reviews opened for conflicts and corrections, with the ids of the records that each one showed.
CREATE TABLE fact_reviews (
    tenant TEXT NOT NULL,
    review TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    predicate TEXT NOT NULL,
    records TEXT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (tenant, review)
);
CREATE INDEX fact_reviews_by_subject ON fact_reviews (subject, tenant, predicate);

CREATE TABLE knowledge_alerts (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    about TEXT NOT NULL,
    subject TEXT,
    message TEXT NOT NULL,
    revision BIGINT,
    raised_at BIGINT NOT NULL,
    closed_at BIGINT,
    PRIMARY KEY (tenant, id)
);
CREATE UNIQUE INDEX knowledge_alerts_open ON knowledge_alerts (tenant, kind, about) WHERE closed_at IS NULL;
CREATE INDEX knowledge_alerts_by_subject ON knowledge_alerts (subject, tenant) WHERE subject IS NOT NULL;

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

-- Keys that flows have claimed for their own items. The key is a salted hash, and the holder is the ref of a payload.
CREATE TABLE claims (
    tenant TEXT NOT NULL,
    key BLOB NOT NULL,
    holder TEXT NOT NULL,
    PRIMARY KEY (tenant, key)
) WITHOUT ROWID;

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
CREATE INDEX demands_by_recipient ON demands (tenant, recipient, status, opened_at, id);
CREATE INDEX demands_by_status ON demands (tenant, status, opened_at, id);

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
CREATE TABLE demand_automations (
    tenant TEXT NOT NULL,
    recipient TEXT NOT NULL,
    flow TEXT NOT NULL,
    module TEXT NOT NULL,
    author TEXT NOT NULL,
    PRIMARY KEY (tenant, recipient)
) WITHOUT ROWID;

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

-- `key` and `request` are salted hashes. `answer` is null while the request is under way, and empty once erased.
CREATE TABLE idempotency_keys (
    tenant TEXT NOT NULL,
    key TEXT NOT NULL,
    request TEXT NOT NULL,
    claimed_at BIGINT NOT NULL,
    answer BLOB,
    PRIMARY KEY (tenant, key)
);
CREATE INDEX idempotency_keys_oldest ON idempotency_keys (tenant, claimed_at);

-- How each evaluation went, as counts. Its cases ran in a store of their own, and nothing of them is here.
CREATE TABLE evaluations (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    flow TEXT NOT NULL,
    ran_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);
CREATE INDEX evaluations_by_flow ON evaluations (tenant, flow, ran_at);

-- Counts taken from the logs of a run of cases, good while `stamp` matches those logs. Any row may be deleted.
CREATE TABLE tallies (
    tenant TEXT NOT NULL,
    first_case TEXT NOT NULL,
    stamp TEXT NOT NULL,
    counts TEXT NOT NULL,
    PRIMARY KEY (tenant, first_case)
);

-- The latest measurement of the manual process that a flow replaces.
CREATE TABLE process_studies (
    tenant TEXT NOT NULL,
    flow TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, flow)
);
