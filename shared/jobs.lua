-- Every change to a job, each of them atomic. ARGV is an action, a job's id, and the action's arguments.
-- KEYS is what the queues' bells are named after, and the seconds that a resting worker has to wake.
-- Times are the broker's own, in milliseconds, so the hosts' clocks need not agree. A record's values are JSON.

local action, id = ARGV[1], ARGV[2]
local record, ending = 'sixteen:job:' .. id, 'sixteen:ended:' .. id
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function get(field, key)
    local value = redis.call('HGET', key or record, field)
    return value and cjson.decode(value)
end

local function set(field, value)
    redis.call('HSET', record, field, cjson.encode(value))
end

local function leased(key)
    return (get('lease', key) or 0) > now
end

-- A job's ticket is the time that it joined its queue.
local function join(queue)
    set('queue', queue)
    redis.call('ZADD', 'sixteen:open:' .. queue, now, id)
    if redis.call('PUBLISH', KEYS[1] .. queue, '') > 0 then
        redis.call('SET', 'sixteen:alive:' .. queue, 1, 'EX', KEYS[2])
    end
    if redis.call('ZCARD', 'sixteen:open:' .. queue) > 1 then
        redis.call('PUBLISH', KEYS[1] .. queue .. ':backlog', '')
    end
    return now
end

local function leave()
    redis.call('ZREM', 'sixteen:open:' .. (get('queue') or ''), id)
end

if action == 'create' then
    local queue, limit = ARGV[3], tonumber(ARGV[4])
    if redis.call('EXISTS', record) == 1 then return 0 end
    -- It counts against its first queue until it ends, so that no later queue can grow without bound.
    if redis.call('ZCARD', 'sixteen:admitted:' .. queue) >= limit then return -1 end
    redis.call('HSET', record, unpack(ARGV, 5))
    set('admitted', queue)
    redis.call('ZADD', 'sixteen:admitted:' .. queue, now, id)
    redis.call('ZADD', 'sixteen:jobs', now / 1000, id)
    return join(queue)
elseif action == 'unleased' then
    local found, open = {}, redis.call(
        'ZRANGEBYSCORE', 'sixteen:open:' .. ARGV[3], '-inf', '(' .. ARGV[4], 'WITHSCORES', 'LIMIT', 0, 1000)
    for i = 1, #open, 2 do
        local key = 'sixteen:job:' .. open[i]
        if not leased(key) then table.insert(found, {open[i], get('task', key), tonumber(open[i + 1])}) end
    end
    return found
end

-- The rest change only an open job, so the first ending stands. Most name a field that must still have a value.
local status, field, expected = get('status'), ARGV[3], ARGV[4]
if status ~= 'queued' and status ~= 'running' then return false end
if field ~= '' and get(field) ~= expected then return false end

if action == 'claim' then
    if leased() then return false end
    set('owner', ARGV[5])
    set('lease', now + ARGV[6])
    set('status', 'running')
    local ticket = redis.call('ZSCORE', 'sixteen:open:' .. get('queue'), id)
    return {redis.call('HGET', record, 'message'), redis.call('HINCRBY', record, 'starts', 1), now - ticket}
elseif action == 'renew' then
    set('lease', now + ARGV[5])
elseif action == 'release' then
    redis.call('HDEL', record, 'owner', 'lease')
    redis.call('HINCRBY', record, 'starts', -1)
    return {get('queue'), get('task'), tonumber(redis.call('ZSCORE', 'sixteen:open:' .. get('queue'), id))}
elseif action == 'update' then
    redis.call('HSET', record, unpack(ARGV, 5))
elseif action == 'advance' then
    leave()
    redis.call('HDEL', record, 'owner', 'lease', 'starts', 'progress')
    redis.call('HSET', record, unpack(ARGV, 6))
    return join(ARGV[5])
elseif action == 'end' then
    leave()
    redis.call('ZREM', 'sixteen:admitted:' .. (get('admitted') or ''), id)
    redis.call('HDEL', record, 'owner', 'lease', 'message', 'progress')
    redis.call('HSET', record, unpack(ARGV, 6))
    redis.call('HINCRBY', 'sixteen:endings', get('kind') .. ' ' .. ARGV[5], 1)
    redis.call('XADD', ending, '*', 'ended', 1)
    redis.call('EXPIRE', record, get('keep'))
    redis.call('EXPIRE', ending, get('keep'))
end
return 1
