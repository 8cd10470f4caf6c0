-- Every list is read in the order of an index, whatever its filters, from the key at which the last page ended.
DROP INDEX cases_newest;
CREATE INDEX cases_newest ON cases (tenant, opened_at, id);
CREATE INDEX cases_by_status ON cases (tenant, status, opened_at, id);
CREATE INDEX cases_by_flow ON cases (tenant, flow, opened_at, id);
CREATE INDEX cases_by_flow_and_status ON cases (tenant, flow, status, opened_at, id);

DROP INDEX reviews_by_status;
CREATE INDEX reviews_by_status ON reviews (tenant, status, rank, opened_at, id);
CREATE INDEX reviews_by_recipient ON reviews (tenant, recipient, status, rank, opened_at, id);

DROP INDEX demands_by_recipient;
CREATE INDEX demands_by_recipient ON demands (tenant, recipient, status, opened_at, id);
CREATE INDEX demands_by_status ON demands (tenant, status, opened_at, id);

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
