-- Typst would drop HTML, such as a DataFrame's table, so read it as part of the document.

-- A cell's result gets a rule in the margin, to set it apart from the prose.
local function ruled(div)
  if not div.classes:includes("result") then return nil end
  local opening = "#block(stroke: (left: 1.5pt + luma(190)), inset: (left: 8pt), width: 100%)["
  return {pandoc.RawBlock("typst", opening), div, pandoc.RawBlock("typst", "]")}
end

-- A title in a result stays on the page of what it heads.
local function sticky(paragraph)
  if #paragraph.content > 1 or paragraph.content[1].t ~= "Strong" then return nil end
  return {pandoc.RawBlock("typst", "#block(sticky: true)["), paragraph, pandoc.RawBlock("typst", "]")}
end

function RawBlock(raw)
  if raw.format ~= "html" then return nil end
  local bold = "<p><b>%1</b></p>"  -- Pandoc would read these two kinds of title as plain text
  local html = raw.text:gsub('<p role="heading".->(.-)</p>', bold)
  html = html:gsub("<summary.->(.-)</summary>", bold)
  return pandoc.read(html, "html").blocks:walk{Div = ruled, Para = sticky}
end

-- Equal dashes under a table's head give equal columns. Let their contents decide instead.
function Table(table)
  for _, column in ipairs(table.colspecs) do
    if column[2] ~= table.colspecs[1][2] then return nil end
  end
  table.colspecs = table.colspecs:map(function(column) return {column[1]} end)
  return table
end
