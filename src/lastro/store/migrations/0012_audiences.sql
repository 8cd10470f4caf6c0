-- The roles with which a review's case reads, so that the few reviews that someone may see are found among many.
ALTER TABLE reviews ADD COLUMN audience TEXT NOT NULL DEFAULT '';
CREATE INDEX reviews_by_audience ON reviews (tenant, status, audience, rank, opened_at, id);
CREATE INDEX reviews_by_audience_and_recipient ON reviews (tenant, status, audience, recipient, rank, opened_at, id);

-- With no statistics, SQLite would rather walk the tenant's cases than use an index that lacks these columns.
DROP INDEX cases_by_subject;
CREATE INDEX cases_by_subject ON cases (tenant, subject, superseded_by, opened_at) WHERE subject IS NOT NULL;
