-- A deck on paper: each slide in a frame of its own, with no speaker notes.

local COLOURS = {covariate = "#0072b2", label = "#c85200", bound = "#007a5a", why = "#5f5f5f"}

local function typst(code) return pandoc.RawBlock("typst", code) end

local function styled(span)
  if span.classes:includes("sheet") then return {"(", span, ")"} end
  if span.classes:includes("credit") then
    return {pandoc.RawInline("typst", "#text(size: 0.85em)["), span, pandoc.RawInline("typst", "]")}
  end
  for class, colour in pairs(COLOURS) do
    if span.classes:includes(class) then
      local opening = ('#text(fill: rgb("%s"))['):format(colour)
      return {pandoc.RawInline("typst", opening), span, pandoc.RawInline("typst", "]")}
    end
  end
end

-- A derivation is a list, and each of its steps ends with a reason.
local function steps(list)
  local lines = pandoc.Blocks{}
  for _, item in ipairs(list.content) do
    local step = item[1].content
    step:insert(#step, pandoc.RawInline("typst", "#h(1fr)"))
    lines:insert(pandoc.Para(step))
  end
  return lines
end

local function on_paper(div)
  if div.classes:includes("notes") then return {} end
  if div.classes:includes("steps") then return div:walk{BulletList = steps} end
  if div.classes:includes("fragment") then return div.content end
end

local function framed(document)
  local blocks, in_slide = pandoc.Blocks{}, false
  for _, block in ipairs(document.blocks) do
    if block.t == "Header" and in_slide then
      blocks:insert(typst("]"))
      in_slide = false
    end
    if block.t == "Header" and block.level == 2 then
      blocks:insert(typst("#slide["))
      in_slide = true
    end
    blocks:insert(block)
  end
  if in_slide then blocks:insert(typst("]")) end
  return pandoc.Pandoc(blocks, document.meta)
end

return {{Div = on_paper}, {Span = styled}, {Pandoc = framed}}
