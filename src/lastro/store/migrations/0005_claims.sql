-- Keys that flows have claimed for their own items. The key is a salted hash, and the holder is the ref of a payload.
CREATE TABLE claims (
    tenant TEXT NOT NULL,
    key BLOB NOT NULL,
    holder TEXT NOT NULL,
    PRIMARY KEY (tenant, key)
) WITHOUT ROWID;
