-- For wrk. Arguments: the body, the first number, the end of the numbers, and the texts that each
-- answer must hold. In the body and the texts, {k} stands for the call's number plus k.

local head, body, first, count, expected
local calls = 0

-- The load shares the cores with the server, so templates are taken apart only once.
local function compile(template)
  local offsets = {}
  local format = template:gsub("%%", "%%%%"):gsub("{(%d+)}", function(more)
    offsets[#offsets + 1] = tonumber(more)
    return "%d"
  end)
  local values = {}
  return function(number)
    for place, more in ipairs(offsets) do values[place] = number + more end
    return format:format(unpack(values))
  end
end

-- The request's id, which follows a #, tells which call an answer belongs to.
local function check(_, _, answer)
  local id = answer:find("#", 1, true)
  local number = id and tonumber(answer:match("^%d+", id + 1))
  for _, text in ipairs(expected) do
    if not number or not answer:find(text(number), 1, true) then
      io.stderr:write("A wrong answer: ", answer:sub(1, 500), "\n")
      os.exit(1)
    end
  end
end

-- A prime stride visits each number once, and no two neighbours in turn.
function request()
  calls = calls + 1
  local text = body(first + calls * 7919 % count)
  return head .. #text .. "\r\n\r\n" .. text
end

function init(arguments)
  head = wrk.format("POST"):sub(1, -3) .. "Content-Length: "
  body, first = compile(arguments[1]), tonumber(arguments[2])
  count = tonumber(arguments[3]) - first
  expected = {}
  for place = 4, #arguments do expected[place - 3] = compile(arguments[place]) end
  if #expected > 0 then response = check end
end
