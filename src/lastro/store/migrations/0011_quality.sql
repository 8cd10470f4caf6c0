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
