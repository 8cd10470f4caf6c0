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
