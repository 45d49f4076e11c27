-- Appending to the log, and the ledger's part in it. Replaced whole by every migration run.

CREATE OR REPLACE FUNCTION ledger_topics() RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY[
        'CallStarted.v1', 'CallSettled.v1', 'CallAbandoned.v1', 'BudgetSet.v1', 'ProjectParked.v1',
        'ProjectPaused.v1', 'ProjectResumed.v1',
        'CredentialHalted.v1', 'CredentialResumed.v1', 'CredentialParked.v1',
        'CredentialUnparked.v1', 'CredentialSlowed.v1'
    ]
$$;

-- One writer at a time, so that positions become visible in order and a tailing reader misses
-- none. An advisory lock, because a table lock would queue behind autovacuum.
CREATE OR REPLACE FUNCTION lock_log() RETURNS void LANGUAGE sql AS $$
    SELECT pg_advisory_xact_lock(hashtext('cotton.log'))
$$;

-- Why an event may not be recorded now, or NULL if it may.
CREATE OR REPLACE FUNCTION ledger_refusal(topic text, data jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
    account credentials;
    money budgets;
    need numeric;
    route text := coalesce(data->>'route', '');
BEGIN
    SELECT * INTO account FROM credentials WHERE name = data->>'credential';
    SELECT * INTO money FROM budgets WHERE project = data->>'project';
    CASE topic
    WHEN 'CallStarted.v1' THEN
        IF data ? 'models_version' AND EXISTS (
            SELECT FROM events WHERE originator_id = 'models/' || (data->>'project')
                AND originator_version = (data->>'models_version')::bigint + 1
        ) THEN
            RETURN '{"why": "conflict"}';
        END IF;
        -- A probe is how an operator learns whether a stopped credential works again.
        IF data->>'purpose' = 'probe' THEN
            NULL;
        ELSIF money.paused IS NOT NULL THEN
            RETURN jsonb_build_object('why', 'parked', 'detail', money.pause_detail);
        ELSIF account.halted IS NOT NULL THEN
            RETURN jsonb_build_object('why', 'halted', 'cause', account.halted,
                'detail', account.halt_detail, 'epoch', account.epoch);
        ELSIF account.refused ? route OR money.parked IS NOT NULL THEN
            RETURN jsonb_build_object('why', 'parked',
                'detail', coalesce(account.refused->>route, money.park_detail));
        ELSIF account.paused_until > clock_timestamp() THEN
            RETURN jsonb_build_object('why', 'busy',
                'wait', extract(epoch FROM account.paused_until - clock_timestamp()));
        END IF;
        IF account.in_flight >= least((data->>'concurrency')::integer,
            CASE WHEN NOT account.owed_a_call THEN floor(account.allowed) END) THEN
            RETURN '{"why": "busy"}';
        END IF;
        need := (data->>'reserve')::numeric + coalesce((data->>'headroom')::numeric, 0);
        IF money.budget IS NOT NULL AND need IS NULL THEN
            RETURN jsonb_build_object('why', 'unpriced', 'limit', money.budget);
        ELSIF money.settled + money.in_doubt + need > money.budget THEN
            RETURN jsonb_build_object('why', 'short', 'limit', money.budget);
        ELSIF money.settled + money.in_doubt + money.reserved + need > money.budget THEN
            RETURN '{"why": "reserved"}';
        END IF;
    WHEN 'CredentialHalted.v1', 'CredentialParked.v1' THEN
        IF coalesce(account.epoch, 0) <> (data->>'epoch')::integer OR account.halted IS NOT NULL
            OR (topic = 'CredentialParked.v1' AND account.refused ? route) THEN
            RETURN '{"why": "stale"}';
        END IF;
    WHEN 'CredentialUnparked.v1' THEN
        IF account.parked IS NULL THEN
            RETURN '{"why": "stale"}';
        END IF;
    WHEN 'JobHalted.v1' THEN
        IF data ? 'credential'
            AND (account.halted IS NULL OR account.epoch <> (data->>'epoch')::integer) THEN
            RETURN '{"why": "stale"}';
        END IF;
    WHEN 'ProjectPaused.v1' THEN
        -- A person's pause is the hardest to lift, so it alone replaces another.
        IF money.paused = 'person' OR (money.paused IS NOT NULL AND data->>'cause' <> 'person') THEN
            RETURN '{"why": "stale"}';
        END IF;
    WHEN 'ProjectParked.v1' THEN
        IF money.budget IS NULL OR money.parked IS NOT NULL
            OR money.budget <> (data->>'limit')::numeric THEN
            RETURN '{"why": "stale"}';
        END IF;
    ELSE
    END CASE;
    RETURN NULL;
END $$;

-- Returns the credential's epoch when a call starts.
CREATE OR REPLACE FUNCTION ledger_apply(topic text, data jsonb) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    held open_calls;
    started_epoch integer;
    at timestamptz := data->>'time';
    worst numeric := coalesce((data->>'reserve')::numeric, 0);
    failed boolean := data->>'outcome' IN ('transport', 'rate_limited');
BEGIN
    IF topic LIKE 'Credential%' THEN
        INSERT INTO credentials (name) VALUES (data->>'credential') ON CONFLICT DO NOTHING;
    END IF;
    CASE topic
    WHEN 'CallStarted.v1' THEN
        INSERT INTO open_calls VALUES (data->>'call', data->>'credential', data->>'project',
            data->>'worker', worst, (data->>'deadline')::timestamptz);
        INSERT INTO credentials AS c (name, in_flight) VALUES (data->>'credential', 1)
            ON CONFLICT (name) DO UPDATE SET in_flight = c.in_flight + 1, owed_a_call = false,
                allowed = CASE WHEN c.owed_a_call THEN greatest(c.allowed, c.in_flight + 1)
                    ELSE c.allowed END
            RETURNING epoch INTO started_epoch;
        IF data ? 'project' THEN
            INSERT INTO budgets AS b (project, reserved, line_reserve)
                VALUES (data->>'project', worst,
                    ceil(worst / greatest(jsonb_array_length(data->'lines'), 1)))
                ON CONFLICT (project) DO UPDATE
                SET reserved = b.reserved + worst, line_reserve = excluded.line_reserve;
        END IF;
    WHEN 'CallSettled.v1' THEN
        DELETE FROM open_calls WHERE call = data->>'call' RETURNING * INTO held;
        UPDATE credentials SET
            in_flight = in_flight - (NOT held.abandoned)::integer,
            allowed = CASE WHEN failed THEN allowed WHEN allowed < 1024 THEN allowed + 0.5 END,
            failing_since = CASE WHEN failed THEN coalesce(failing_since, at) END,
            last_failure = CASE WHEN failed THEN data->>'detail' END
            WHERE name = held.credential;
        UPDATE budgets SET
            reserved = reserved - CASE WHEN held.abandoned THEN 0 ELSE held.reserve END,
            in_doubt = in_doubt - CASE WHEN held.abandoned THEN held.reserve ELSE 0 END
                + CASE WHEN data ? 'in_doubt' THEN held.reserve ELSE 0 END,
            settled = settled + coalesce((data->>'cost')::numeric, 0)
            WHERE project = held.project;
    WHEN 'CallAbandoned.v1' THEN
        UPDATE open_calls SET abandoned = true WHERE call = data->>'call' RETURNING * INTO held;
        UPDATE credentials SET in_flight = in_flight - 1 WHERE name = held.credential;
        UPDATE budgets SET reserved = reserved - held.reserve, in_doubt = in_doubt + held.reserve
            WHERE project = held.project;
    WHEN 'BudgetSet.v1' THEN
        INSERT INTO budgets (project, budget) VALUES (data->>'project', (data->>'limit')::numeric)
            ON CONFLICT (project) DO UPDATE
            SET budget = excluded.budget, parked = NULL, park_detail = NULL;
    WHEN 'ProjectPaused.v1' THEN
        INSERT INTO budgets (project) VALUES (data->>'project') ON CONFLICT DO NOTHING;
        UPDATE budgets
            SET paused = data->>'cause', pause_detail = data->>'detail', paused_by = data->>'author'
            WHERE project = data->>'project';
    WHEN 'ProjectResumed.v1' THEN
        UPDATE budgets SET paused = NULL, pause_detail = NULL, paused_by = NULL
            WHERE project = data->>'project';
    WHEN 'ProjectParked.v1' THEN
        UPDATE budgets SET parked = data->>'cause', park_detail = data->>'detail'
            WHERE project = data->>'project';
    WHEN 'CredentialHalted.v1' THEN
        UPDATE credentials
            SET halted = data->>'cause', halt_detail = data->>'detail', halted_at = at
            WHERE name = data->>'credential';
    WHEN 'CredentialResumed.v1' THEN
        UPDATE credentials SET epoch = epoch + 1, halted = NULL, halt_detail = NULL,
            halted_at = NULL, parked = NULL, refused = '{}', paused_until = NULL, allowed = NULL,
            owed_a_call = false
            WHERE name = data->>'credential';
    WHEN 'CredentialParked.v1' THEN
        UPDATE credentials SET parked = data->>'detail',
            refused = refused || jsonb_build_object(coalesce(data->>'route', ''), data->>'detail')
            WHERE name = data->>'credential';
    WHEN 'CredentialUnparked.v1' THEN
        UPDATE credentials SET parked = NULL, refused = '{}',
            epoch = epoch + (halted IS NULL)::integer
            WHERE name = data->>'credential';
    WHEN 'CredentialSlowed.v1' THEN
        UPDATE credentials SET
            allowed = CASE WHEN data->>'cause' = 'outage' THEN 1
                WHEN paused_until > at THEN allowed ELSE greatest(1, in_flight / 2) END,
            owed_a_call = data->>'cause' = 'rate_limited',
            paused_until = greatest(paused_until, at + (data->>'seconds')::float * interval '1 s')
            WHERE name = data->>'credential';
    ELSE
    END CASE;
    RETURN started_epoch;
END $$;

CREATE OR REPLACE FUNCTION ledger_rebuild() RETURNS void LANGUAGE plpgsql
SET enable_seqscan = on AS $$
BEGIN
    PERFORM lock_log();
    -- A credential's pace is carried over: a rebuild must not end a pause that a provider asked for.
    CREATE TEMPORARY TABLE pace ON COMMIT DROP AS TABLE credentials;
    -- Rows that one transaction updates many times get slow to find, so calls that are settled
    -- are summed, and only the other events are replayed.
    DELETE FROM credentials;
    DELETE FROM budgets;
    DELETE FROM open_calls;
    CREATE TEMPORARY TABLE facts ON COMMIT DROP AS
        SELECT notification_id, originator_id, topic, convert_from(state, 'UTF8')::jsonb AS data
        FROM events WHERE topic = ANY (ledger_topics());
    ANALYZE facts (notification_id, originator_id, topic);
    CREATE TEMPORARY TABLE closed ON COMMIT DROP AS
        SELECT originator_id, started.notification_id, started.data AS started, ended.data AS ended
        FROM facts started JOIN facts ended USING (originator_id)
        WHERE started.topic = 'CallStarted.v1' AND ended.topic = 'CallSettled.v1';
    ANALYZE closed (originator_id);
    INSERT INTO credentials (name) SELECT DISTINCT started->>'credential' FROM closed;
    INSERT INTO budgets (project, settled, in_doubt)
        SELECT started->>'project', coalesce(sum((ended->>'cost')::numeric), 0),
            coalesce(sum((started->>'reserve')::numeric) FILTER (WHERE ended ? 'in_doubt'), 0)
        FROM closed WHERE started ? 'project' GROUP BY 1;
    PERFORM ledger_apply(topic, data) FROM (
        SELECT topic, data FROM facts
        WHERE topic <> 'CredentialSlowed.v1'
            AND NOT EXISTS (SELECT FROM closed WHERE closed.originator_id = facts.originator_id)
        ORDER BY notification_id
    ) AS rest;
    UPDATE budgets SET line_reserve = ceil(
            coalesce((data->>'reserve')::numeric, 0) / greatest(jsonb_array_length(data->'lines'), 1))
        FROM facts WHERE project = data->>'project' AND notification_id IN (
            SELECT max(notification_id) FROM facts WHERE topic = 'CallStarted.v1'
            GROUP BY data->>'project');
    UPDATE credentials AS c SET paused_until = pace.paused_until, allowed = pace.allowed,
            owed_a_call = pace.owed_a_call,
            failing_since = pace.failing_since, last_failure = pace.last_failure
        FROM pace WHERE pace.name = c.name;
END $$;

-- Each commit is lines of stream, version, topic and state, with tabs between them; it is recorded
-- whole or not at all. An empty version means the next one. A line with only a stream and a version
-- adds nothing, and that version must be free. The caller makes one round trip and holds no
-- transaction open, so a frozen writer blocks nobody.
-- `again` says that the reply to an earlier try was lost: what is there already is not repeated.
CREATE OR REPLACE FUNCTION append_commits(commits text[], again boolean) RETURNS SETOF jsonb
LANGUAGE plpgsql AS $$
DECLARE
    lines text;
    pending pending_event[];
    taken boolean;
    noted pending_event[];
    one pending_event;
    refusal jsonb;
    position bigint;
    started_epoch integer;
BEGIN
    PERFORM lock_log();
    FOREACH lines IN ARRAY commits LOOP
        SELECT array_agg(ROW(p.*)::pending_event) FILTER (WHERE p.topic IS NOT NULL),
            array_agg(ROW(p.*)::pending_event)
                FILTER (WHERE p.topic = ANY (ledger_topics() || '{JobHalted.v1}')),
            bool_or(EXISTS (
                SELECT FROM events
                WHERE originator_id = p.stream AND originator_version = p.version OFFSET 0
            )) INTO pending, noted, taken
        FROM (
            SELECT part[1] AS stream, nullif(part[2], '')::bigint AS version, part[3] AS topic,
                part[4] AS state
            FROM (SELECT string_to_array(string_to_table(lines, E'\n'), E'\t') OFFSET 0) AS s (part)
        ) AS p;
        noted := coalesce(noted, '{}');
        refusal := NULL;
        started_epoch := NULL;
        IF again THEN
            SELECT notification_id + cardinality(pending) - 1 INTO position FROM events
                WHERE originator_id = (pending[1]).stream
                AND state = convert_to((pending[1]).state, 'UTF8');
            IF FOUND THEN
                RETURN NEXT jsonb_build_object('position', position, 'epoch', (SELECT epoch
                    FROM credentials WHERE name = (pending[1]).state::jsonb->>'credential'));
                CONTINUE;
            END IF;
        END IF;
        FOREACH one IN ARRAY noted LOOP
            CONTINUE WHEN one.topic = 'CallSettled.v1';
            refusal := ledger_refusal(one.topic, one.state::jsonb);
            EXIT WHEN refusal IS NOT NULL;
        END LOOP;
        IF refusal IS NULL AND taken THEN
            refusal := '{"why": "conflict"}';
        END IF;
        IF refusal IS NOT NULL THEN
            RETURN NEXT refusal;
            CONTINUE;
        END IF;
        WITH added AS (
            INSERT INTO events (originator_id, originator_version, topic, state)
            SELECT p.stream, coalesce(p.version, 1 + coalesce(
                    (SELECT max(originator_version) FROM events WHERE originator_id = p.stream), 0)),
                p.topic, convert_to(p.state, 'UTF8')
            FROM unnest(pending) AS p
            RETURNING notification_id
        ) SELECT max(notification_id) INTO position FROM added;
        FOREACH one IN ARRAY noted LOOP
            started_epoch := coalesce(ledger_apply(one.topic, one.state::jsonb), started_epoch);
        END LOOP;
        RETURN NEXT jsonb_build_object('position', position, 'epoch', started_epoch);
    END LOOP;
    NOTIFY events;
END $$;
