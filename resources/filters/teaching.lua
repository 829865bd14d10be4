-- The book's own blocks: puzzle, takeaways, hint and solution. docs/writing.md shows the markup.

local html = quarto.doc.is_format("html")
local boxes = { puzzle = true, takeaways = true }
local folds = { hint = "Hint", solution = "Solution" }

local function between(format, opening, blocks, closing)
  return pandoc.Blocks({ pandoc.RawBlock(format, opening) })
    .. blocks
    .. pandoc.Blocks({ pandoc.RawBlock(format, closing) })
end

local function unfold(code)
  code.attributes["code-fold"] = "false"
  return code
end

local function teaching_block(div)
  local kind = div.classes[1]
  if folds[kind] then
    local blocks = div.content:walk({ CodeBlock = unfold })
    if html then
      local opening = ('<details class="fold-%s"><summary>%s</summary>'):format(kind, folds[kind])
      return between("html", opening, blocks, "</details>")
    end
    return between("typst", ('#unfolded("%s")['):format(folds[kind]), blocks, "]")
  elseif boxes[kind] and not html then
    return between("typst", "#" .. kind .. "[", div.content, "]")
  elseif div.identifier:match("^exr%-") and not html then
    -- Quarto sets an exercise in italics. A second emphasis turns it upright again.
    local title = pandoc.Blocks({})
    if div.content[1].t == "Header" then
      title:insert(div.content:remove(1))
    end
    div.content = title .. between("typst", "#emph[", div.content, "]")
    return div
  end
end

-- Paper cannot fold, so it carries only the code that the page shows.
local function drop_folded(code)
  local fold = code.attributes["code-fold"]
  if not html and code.classes:includes("cell-code") and fold ~= "false" and fold ~= "show" then
    return {}
  end
end

-- In maths a comma is punctuation, and 12,870 would be set as a list of two numbers.
local function keep_thousands_together(maths)
  maths.text = maths.text:gsub("%d[%d,]*,%d%d%d%f[%D]", "\\text{%0}")
  return maths
end

return {
  { Div = teaching_block, Math = keep_thousands_together },
  { CodeBlock = drop_folded },
}
