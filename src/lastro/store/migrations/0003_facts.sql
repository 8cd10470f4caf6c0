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
