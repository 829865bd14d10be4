-- Fills `::: {.lab notebook="01-core"}` with that student notebook and a link to download it.

local function cell_blocks(cell)
  local source = table.concat(cell.source)
  if cell.cell_type == "code" then
    return { pandoc.CodeBlock(source, { class = "python" }) }
  end
  -- The page has its own title.
  return pandoc.read(source, "markdown+lists_without_preceding_blankline").blocks:walk({
    Header = function(header)
      header.classes:insert("unnumbered")
      return header.level == 1 and {} or header
    end,
  })
end

function Div(div)
  if not div.classes:includes("lab") then
    return nil
  end
  local name = div.attributes.notebook .. ".ipynb"
  local file = io.open(pandoc.path.join({ quarto.project.directory, "labs", name }))
  assert(file, "labs/" .. name .. " is missing. Run `make labs`.")
  local notebook = quarto.json.decode(file:read("a"))
  file:close()

  local blocks = pandoc.Blocks({})
  if quarto.doc.is_format("html") then
    local link = '<p><a class="download" href="../labs/%s" download>Download the notebook</a></p>'
    blocks:insert(pandoc.RawBlock("html", link:format(name)))
  end
  for _, cell in ipairs(notebook.cells) do
    blocks:extend(cell_blocks(cell))
  end
  return blocks
end
