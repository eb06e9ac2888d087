-- For wrk. Arguments: METHOD PATH COUNT BODY_FILE. A %d in PATH goes round from 1 to COUNT.
local requests, last = {}, 0

function init(arguments)
  local body = io.open(arguments[4]):read("*a")
  for i = 1, tonumber(arguments[3]) do
    requests[i] = wrk.format(arguments[1], arguments[2]:format(i), nil, body ~= "" and body or nil)
  end
end

function request()
  last = last % #requests + 1
  return requests[last]
end

function done(summary, latency)
  local e = summary.errors
  print(summary.requests, summary.duration, latency:percentile(99),
        e.connect + e.read + e.write + e.status + e.timeout)
end
