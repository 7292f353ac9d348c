import { QUEUE_NAME, type Step } from "./bull.js";

// These read BullMQ's keys, so as to see an id at one instant. Only BullMQ's own scripts write them.

export const FORMAT = 1;

/** ARGV[1] is always the prefix. */
const PRELUDE = `
local call = redis.call
local bull = ARGV[1] .. ":${QUEUE_NAME}:"
local own = ARGV[1] .. ":queue:"

-- A job's data, its state, its lock, its id's result and its id's output.
local function entry(id)
  return {
    call("HGET", bull .. id, "data") or "",
    call("ZSCORE", bull .. "prioritized", id) and "waiting" or "",
    call("GET", bull .. id .. ":lock") or "",
    call("HGET", own .. "results", id) or "",
    call("HGET", own .. "outputs", id) or "",
  }
end

local function version(fields)
  return redis.sha1hex(table.concat(fields, "\\n"))
end

-- BullMQ scores a job with its priority times 2^32, plus a counter.
local function position(id, waits)
  local place = waits and call("HGET", bull .. id, "priority") or call("ZSCORE", own .. "followers", id)
  if not place then return 0 end
  return 1 + call("ZCOUNT", own .. "followers", "-inf", "(" .. place)
    + call("ZCOUNT", bull .. "prioritized", "-inf", string.format("(%.0f", place * 2^32))
end

local function view(id)
  local fields = entry(id)
  return { id, version(fields), position(id, fields[2] ~= ""), unpack(fields) }
end

local function active()
  return call("LRANGE", bull .. "active", 0, -1)
end
`;

/** Gives the format; then whether there was an outage lately, the view of an id and those of the lapsed jobs. */
export const LOOK = `${PRELUDE}
local id, scan, excuseMs = ARGV[2], ARGV[3] ~= "", ARGV[4]
local format = tonumber(call("GET", own .. "format") or ${FORMAT})
if format > ${FORMAT} then return { format } end
-- A Redis that is out of memory refuses this, and must still be read.
if excuseMs ~= "" then redis.pcall("SET", own .. "outage", "", "PX", excuseMs) end
local lapsed = {}
for _, other in ipairs(scan and active() or {}) do
  if call("EXISTS", bull .. other .. ":lock") == 0 then table.insert(lapsed, view(other)) end
end
if id == "" then id = call("ZRANGE", bull .. "prioritized", 0, 0)[1] or "" end
return { format, call("EXISTS", own .. "outage"), view(id), lapsed }
`;

export const NEXT_PLACE = `${PRELUDE}
call("SET", own .. "format", ${FORMAT}, "NX")
return call("INCR", own .. "places")
`;

/** Gives the data of what runs and of what waits, the results with the last first, and the outputs by job id. */
export const LIST = `${PRELUDE}
local function each(ids, read)
  for index, id in ipairs(ids) do ids[index] = read(id) end
  return ids
end
local function data(id) return call("HGET", bull .. id, "data") end
return {
  each(active(), data),
  each(call("ZRANGE", bull .. "prioritized", 0, -1), data),
  each(call("ZREVRANGE", own .. "ended", 0, -1), function(id) return call("HGET", own .. "results", id) end),
  call("HGETALL", own .. "outputs"),
}
`;

export const TOKENS = `${PRELUDE}
local locks = {}
for _, id in ipairs(active()) do table.insert(locks, call("GET", bull .. id .. ":lock") or "") end
return { locks, call("HVALS", own .. "outputs") }
`;

/** Steps for what BullMQ does not hold. Each takes a job id and a value, and deletes if the value is empty. */
export const OWN_STEPS = {
  follower: `
    if ARGV[2] == "" then return call("ZREM", own .. "followers", ARGV[1]) end
    call("ZADD", own .. "followers", ARGV[2], ARGV[1])`,
  output: `
    if ARGV[2] == "" then return call("HDEL", own .. "outputs", ARGV[1]) end
    call("HSET", own .. "outputs", ARGV[1], ARGV[2])`,
  result: `
    if ARGV[2] == "" then return call("HDEL", own .. "results", ARGV[1]), call("ZREM", own .. "ended", ARGV[1]) end
    call("HSET", own .. "results", ARGV[1], ARGV[2])
    call("ZADD", own .. "ended", call("INCR", own .. "endings"), ARGV[1])`,
};

/**
 * Runs steps as one, unless an id has changed since it was seen, and gives the id's new view. With no id, that is the
 * view of the job that started last. After the prefix come the id, its version, and for each step the number of its
 * keys, the number of all its arguments, and those.
 */
export function commitScript(steps: readonly Step[]): string {
  return `${PRELUDE}
local id = ARGV[2]
if id ~= "" and version(entry(id)) ~= ARGV[3] then return false end
local at = 4
local function run(step)
  local keys, last = at + 1 + ARGV[at], at + 1 + ARGV[at + 1]
  step({ unpack(ARGV, at + 2, keys) }, { unpack(ARGV, keys + 1, last) })
  at = last + 1
end
${steps.map(({ lua }) => `run(function(KEYS, ARGV)\n${lua}\nend);`).join("\n")}
return view(id ~= "" and id or call("LINDEX", bull .. "active", 0) or "")
`;
}
