-- For wrk. Arguments: the body, the first number, the end of the numbers, and the texts that each
-- answer must hold. In the body and the texts, {k} stands for the call's number plus k.

local body, first, count, expected
local calls = 0

local function fill(template, number)
  return (template:gsub("{(%d+)}", function(more) return number + tonumber(more) end))
end

-- The request's id, which follows a #, tells which call an answer belongs to.
local function check(_, _, answer)
  local id = answer:find("#", 1, true)
  local number = id and tonumber(answer:match("^%d+", id + 1))
  for _, text in ipairs(expected) do
    if not number or not answer:find(fill(text, number), 1, true) then
      io.stderr:write("A wrong answer: ", answer:sub(1, 500), "\n")
      os.exit(1)
    end
  end
end

-- A prime stride visits each number once, and no two neighbours in turn.
function request()
  calls = calls + 1
  return wrk.format("POST", nil, nil, fill(body, first + calls * 7919 % count))
end

function init(arguments)
  body, first = arguments[1], tonumber(arguments[2])
  count = tonumber(arguments[3]) - first
  expected = {unpack(arguments, 4)}
  if #expected > 0 then response = check end
end
