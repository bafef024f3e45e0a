-- A deck for before the lecture: whatever is marked .fragment gives way to room for writing it.

local BALLOT = [[
#v(0.2cm)
#text(fill: luma(95))[My vote: #h(2cm) After discussion: #h(2cm) The reason:]
#v(0.9cm)
]]

function Div(div)
  if div.classes:includes("answer") then return pandoc.RawBlock("typst", BALLOT) end
  if div.classes:includes("fragment") then return pandoc.RawBlock("typst", "#v(1.2cm)") end
end

function Span(span)
  if span.classes:includes("fragment") then return pandoc.RawInline("typst", "#box(width: 1.5cm)") end
end
